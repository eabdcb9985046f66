select timing.*, coalesce(leapfrog_rounds, if(timed_rounds > 0, 0, null)) as leapfrog_rounds
from ({{ pair_timing(ref('mev__conformed_bids'), 'day') }}) as timing
left join {{ ref('int_mev__leapfrogs') }} using (day, bidder_a, bidder_b)
