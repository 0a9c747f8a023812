# The terminal as the profile has it.
[]
