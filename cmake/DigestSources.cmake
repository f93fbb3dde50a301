# cmake -DPATTERNS=<globs> -DOUTPUT=<file> -P DigestSources.cmake
# Writes a string literal that changes whenever one of the files does.
file(GLOB_RECURSE sources ${PATTERNS})
set(digests "")
foreach(source IN LISTS sources)
  file(SHA256 "${source}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE "${OUTPUT}" "\"${digest}\"\n")
