select contest, value, fence, is_outlier as is_raised, [winner] as firms
from ({{ outliers(ref('int_procurement__flag_gaps'), 'high', 'r058_fence') }})
