# cmake -DPATTERNS=<globs> -DOUTPUT=<file> -P DigestSources.cmake
# Writes the definition of plannerDigest(), which changes whenever one of the files does.
file(GLOB_RECURSE sources ${PATTERNS})
set(digests "")
foreach(source IN LISTS sources)
  file(SHA256 "${source}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE "${OUTPUT}" "#include <string_view>
namespace clfft {
std::string_view plannerDigest();
std::string_view plannerDigest() { return \"${digest}\"; }
}
")
