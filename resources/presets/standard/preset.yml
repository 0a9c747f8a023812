name: Standard
description: Every tool, skill and plugin of the profile.
order: 1
