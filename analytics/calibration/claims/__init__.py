"""What the default output claims. Each method has a module here, whose `Claim`s are found by discovery."""
