# The window as the profile has it.
[]
