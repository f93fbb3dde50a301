#include "device/fixture.hpp"

namespace clfft::test {
namespace {

constexpr const char* kOnes =
    "float2 ones(__global void* in, uint i, __global void* user) { return (float2)(1, 0); }";

class Callbacks : public DeviceTest {
 protected:
  static clfftStatus set(clfftPlanHandle plan, clfftCallbackType type, const char* name,
                         const std::string& source, int localBytes = 0) {
    return clfftSetPlanCallback(plan, name, source.c_str(), localBytes, type, nullptr, 0);
  }

  /// The first scalar of the result, from an input buffer of 4 bytes.
  float firstScalar(clfftPlanHandle plan, size_t outputBytes) {
    const BufferHandle input = buffer(4);
    const BufferHandle output = buffer(outputBytes);
    std::array buffers{input.get(), output.get()};
    cl_command_queue one = queue();
    tools::require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &one, 0, nullptr, nullptr,
                                         &buffers.front(), &buffers.back(), nullptr));
    float first = 0;
    session().read(output.get(), std::as_writable_bytes(std::span(&first, 1)));
    return first;
  }
};

TEST_F(Callbacks, EverySignatureRunsOnceForEachElement) {
  for (const char* name : {"c2c:12:s:3", "r2c:12:d:3", "c2r:12:s:3"}) {
    for (const bool planar : {false, true}) {
      Case test = caseOf(name);
      for (tools::DataLayout* side : {&test.transform.in, &test.transform.out}) {
        if (planar && !side->isReal())
          side->layout = side->isHermitian() ? CLFFT_HERMITIAN_PLANAR : CLFFT_COMPLEX_PLANAR;
      }
      test.preCallback = test.postCallback = true;
      test.callbackLocalMemory = planar;
      EXPECT_EQ(expectRight(test).passes(), 1);
    }
  }
}

TEST_F(Callbacks, StringsAreCopiedAndAnyBufferSizeWillDo) {
  const Plan plan = planFor("c2c:16:s");
  plan.bake(queue());
  std::string name = "ones";
  std::string source = kOnes;
  ASSERT_EQ(set(plan.get(), PRECALLBACK, name.c_str(), source), CLFFT_SUCCESS);
  name[0] = source[0] = '?';
  EXPECT_EQ(firstScalar(plan.get(), 128), 16);

  clfftPlanHandle copy = 0;
  ASSERT_EQ(clfftCopyPlan(&copy, context(), plan.get()), CLFFT_SUCCESS);
  source[0] = 'f';
  source[source.find("(1, 0)") + 1] = '3';
  ASSERT_EQ(set(plan.get(), PRECALLBACK, "ones", source), CLFFT_SUCCESS);
  EXPECT_EQ(firstScalar(plan.get(), 128), 48);
  EXPECT_EQ(firstScalar(copy, 128), 16);
}

TEST_F(Callbacks, WarningsCommentsAndMacrosAreHarmless) {
  const Plan plan = planFor("c2c:16:s");
  set(plan.get(), PRECALLBACK, "ones", kOnes);
  set(plan.get(), POSTCALLBACK, "store",
      "#define scale !\n#define v1 !\ntypedef int tile;\n"
      "float2 store(__global void* out, // a comment\n uint i, __global void* user, float2 value) "
      "{\n"
      "  if (i == 0) *(__global float*)out = user == 0 ? -value.x : 0;\n} // no newline");
  EXPECT_EQ(firstScalar(plan.get(), 4), -16);
}

// Some drivers print a line for a build that fails, so there must be none.
TEST_F(Callbacks, ThePairMayShareOrRepeatDeclarationsAndBuildsOnce) {
  const std::string helper =
      "struct Gain { float value; };\nfloat half_of(float x) { return x / 2; }\n";
  const std::string guarded = "#ifndef HELPER\n#define HELPER\n" + helper + "#endif\n";
  const std::string store =
      "void store(__global void* out, uint i, __global void* user, float2 value) {"
      " struct Gain gain = {1}; if (i == 0) *(__global float*)out = half_of(value.x) * gain.value; "
      "}";
  for (const auto& [length, passes] : {std::pair(16U, 1U), {4096, 2}}) {
    for (const auto& [before, after] :
         {std::pair(helper, helper), {helper, ""}, {guarded, guarded}}) {
      pretend(gpu(64, 2048));
      const size_t builds = shim::tally().sourceBuilds;
      const Plan plan = planFor("c2c:" + std::to_string(length) + ":s");
      set(plan.get(), PRECALLBACK, "ones", before + kOnes);
      set(plan.get(), POSTCALLBACK, "store", after + store);
      EXPECT_EQ(firstScalar(plan.get(), 4), length / 2);
      EXPECT_EQ(shim::tally().sourceBuilds - builds, passes) << after;
    }
  }
}

TEST_F(Callbacks, DeclarationsThatAMacroMakesMayRepeatToo) {
  const std::string helper =
      "#define MAKE(name) float name(float x) { return x / 2; }\nMAKE(half_of)\n";
  const Plan plan = planFor("c2c:16:s");
  set(plan.get(), PRECALLBACK, "ones", helper + kOnes);
  set(plan.get(), POSTCALLBACK, "store",
      helper +
          "void store(__global void* out, uint i, __global void* user, float2 value) {"
          " if (i == 0) *(__global float*)out = half_of(value.x); }");
  EXPECT_EQ(firstScalar(plan.get(), 4), 8);
}

TEST_F(Callbacks, LocalMemoryIsAlignedForAnyType) {
  for (const shim::Disguise& device : {shim::Disguise{}, gpu(64, 2048)}) {
    pretend(device);
    const Plan plan = planFor("c2c:60:s");
    set(plan.get(), PRECALLBACK, "load",
        "float2 load(__global void* in, uint i, __global void* user, __local void* own) {"
        " return (float2)(1 + (size_t)own % 128, 0); }",
        4);
    set(plan.get(), POSTCALLBACK, "store",
        "void store(__global void* out, uint i, __global void* user, float2 value, __local void* "
        "own) {"
        " if (i == 0) *(__global float*)out = value.x + (size_t)own % 128; }",
        16);
    EXPECT_NEAR(firstScalar(plan.get(), 4), 60, 1e-3);
  }
}

TEST_F(Callbacks, MayIndexLocalMemoryByWorkItem) {
  constexpr int kLargestGroup = 1024;
  for (const shim::Disguise& device : {shim::Disguise{}, gpu(64, 8192)}) {
    pretend(device);
    const Plan plan = planFor("c2c:60:s");
    set(plan.get(), PRECALLBACK, "load",
        "float2 load(__global void* in, uint i, __global void* user, __local void* own) {"
        " volatile __local uint* slot = (__local uint*)own + get_local_id(0);"
        " *slot = i; return (float2)(*slot, 0); }",
        kLargestGroup * sizeof(cl_uint));
    EXPECT_NEAR(firstScalar(plan.get(), 60 * sizeof(cl_float2)), 59.0 * 60 / 2, 1e-2);
  }
}

TEST_F(Callbacks, AMissingFunctionIsNamedFirst) {
  const std::string classic = "float2 pre(__global void* in, uint i, __global void* user)";
  const std::string indexed = "(float2 v, const ulong* i, __global void* user, const float* s)";
  const std::string wrapper = "float2 wrapper" + indexed + " { return pre(v, i, user, s); }";
  for (const auto& [isIndexed, name, source] :
       {std::tuple(false, "pre", std::string(kOnes)),
        {false, "pre", classic + ";"},
        {false, "pre", "#define ONE 1\n" + classic + ";"},
        {true, "pre", "float2 other" + indexed + " { return v; }"},
        {true, "pre", "#define ONE 1\nfloat2 other" + indexed + " { return v; }"},
        {true, "wrapper", "float2 pre" + indexed + ";\n" + wrapper}}) {
    const Plan plan = planFor("c2c:16:s");
    tools::require(isIndexed
                       ? clfftSetPlanIndexedCallback(plan.get(), CLFFT_INPUT, name, source.c_str())
                       : set(plan.get(), PRECALLBACK, name, source));
    cl_command_queue one = queue();
    EXPECT_EQ(clfftBakePlan(plan.get(), 1, &one, nullptr, nullptr), CLFFT_BUILD_PROGRAM_FAILURE);
    const std::string message = clfftGetLastErrorMessage();
    EXPECT_TRUE(message.starts_with("the callbacks' source does not define the function \"pre\""))
        << source << "\n"
        << message;
    EXPECT_FALSE(contains(message, "not vectorized"));
  }
}

TEST_F(Callbacks, TheNameMayComeFromAMacro) {
  const std::string rest = std::string(kOnes).substr(std::string("float2 ones").size());
  const Plan plan = planFor("c2c:16:s");
  set(plan.get(), PRECALLBACK, "ones", "#define NAME(start) start##es\nfloat2 NAME(on)" + rest);
  EXPECT_EQ(firstScalar(plan.get(), 128), 16);
}

TEST_F(Callbacks, TheNameMayComeFromAnIncludedFile) {
  const ScopedDirectory folder;
  const std::filesystem::path header = folder.path() / "ones.h";
  std::ofstream(header) << kOnes;
  const Plan plan = planFor("c2c:16:s");
  set(plan.get(), PRECALLBACK, "ones", "#include \"" + header.generic_string() + "\"\n");
  EXPECT_EQ(firstScalar(plan.get(), 128), 16);
}

TEST_F(Callbacks, OneThatCannotWorkFailsAtBake) {
  const Plan plan = planFor("c2c:16:s");
  cl_command_queue one = queue();
  set(plan.get(), PRECALLBACK, "ones",
      "float2 ones(__global void* a, uint i, __global void* b) { return mistake; }");
  EXPECT_TRUE(refused(clfftBakePlan(plan.get(), 1, &one, nullptr, nullptr),
                      CLFFT_BUILD_PROGRAM_FAILURE, "mistake"));
  set(plan.get(), PRECALLBACK, "ones", kOnes, 1 << 30);
  EXPECT_TRUE(refused(clfftBakePlan(plan.get(), 1, &one, nullptr, nullptr), CLFFT_OUT_OF_RESOURCES,
                      "1073741824"));
  set(plan.get(), PRECALLBACK, "ones", kOnes);
  EXPECT_EQ(firstScalar(plan.get(), 128), 16);
}

}  // namespace
}  // namespace clfft::test
