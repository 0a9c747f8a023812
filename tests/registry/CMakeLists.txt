# A real npm registry server, which tests run on loopback.
graft_install_npm_packages(test-registry serve.cjs)
