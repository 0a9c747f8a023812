name: Minimal
description: A shell and the file tools, with no skills and no compaction.
order: 2
