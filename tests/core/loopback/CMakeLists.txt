graft_add_tests(LINK graft-loopback graft-kernel)
