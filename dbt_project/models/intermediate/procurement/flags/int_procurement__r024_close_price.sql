select contest, value, fence, is_outlier as is_raised, [winner, runner_up] as firms
from ({{ outliers(ref('int_procurement__flag_gaps'), 'low', 'r024_fence') }})
