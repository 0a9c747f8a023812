# An agent has the rows of the profile, and those listed here.
#
# - { id: mine, name: ./mine.js }      adds a plugin
# - { id: tool-web, disabled: true }   leaves out a row of the profile
