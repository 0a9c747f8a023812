# Run by the build with SOURCE, VERSION and OUTPUT. Modules compile Graft's headers into themselves, so any
# change to those is a new ABI.

file(GLOB_RECURSE headers ${SOURCE}/*.h)
set(digests "")
foreach(header IN LISTS headers)
    file(SHA256 ${header} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
extern "C" const char *const graftAbi;
__attribute__((used, retain)) const char *const graftAbi = "graft-module-abi ${VERSION}+${digest}";
]])
