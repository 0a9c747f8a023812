graft_add_tests(LINK graft-kernel graft-seal)
