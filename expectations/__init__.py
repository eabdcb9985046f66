"""Great Expectations gates that judge a partition before it may be published."""
