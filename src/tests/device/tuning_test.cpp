#include "device/fixture.hpp"

namespace clfft::test {
namespace {

class Tuning : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(gpu(64, 4096));
  }

  [[nodiscard]] std::vector<std::filesystem::path> files() const { return directory_.files(); }

 private:
  ScopedDirectory directory_;
  ScopedVariable path_{"CLFFT_TUNING_PATH", directory_.path()};
};

TEST_F(Tuning, LaterPlansUseTheFile) {
  const Case test = caseOf("c2c:16:s:8");
  const Plan plan(context(), test.transform);
  plan.bake(queue());
  EXPECT_TRUE(files().empty());
  EXPECT_FALSE(contains(plan.description(), "tuned"));
  ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS);
  EXPECT_EQ(check(session(), test, plan).plan, expectRight(test).plan);

  const std::string path = tools::textFrom(std::bind_front(clfftGetTuningPath, session().device()));
  // The text is UTF-8, which Windows does not assume of a plain string.
  EXPECT_EQ(std::filesystem::path(std::u8string(path.begin(), path.end())), files().at(0));
  EXPECT_TRUE(
      refused(clfftGetTuningPath(nullptr, 0, nullptr, nullptr), CLFFT_INVALID_DEVICE, "NULL"));

  const std::string text = contentsOf(files().at(0));
  std::ofstream(files().at(0)) << text.substr(0, text.find("=>"))
                               << "=> cut=1 ; threaded radices=2x8 lines=3 threads=7\nnonsense\n";
  const ScopedVariable log("CLFFT_LOG", "1");
  clfftTeardown();
  testing::internal::CaptureStderr();
  const Outcome outcome = expectRight(test);
  const std::string complaint = "not a key and a choice: \"nonsense\"";
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), complaint));
  EXPECT_TRUE(contains(outcome.plan, complaint));
  EXPECT_TRUE(contains(outcome.plan, "radices 2x8, lines 3, threads 7"));
  EXPECT_TRUE(contains(outcome.plan, "(tuned)"));
}

TEST_F(Tuning, APlanWithScratchAndPlanesStaysRight) {
  shim::disguise(gpu(16, 512));
  Case test = caseOf("c2c:256:s", true);
  test.transform.in.layout = test.transform.out.layout = CLFFT_COMPLEX_PLANAR;
  const Plan plan(context(), test.transform);
  ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS);
  const Outcome outcome = check(session(), test, plan);
  EXPECT_EQ(outcome.fault, "");
  EXPECT_GT(outcome.scratchBytes, 0);
}

TEST_F(Tuning, TheAddedKindsStayRight) {
  for (const char* name : {"rconv:16:h:4", "dct3:16:s:4", "r2c:5:s:3:integers=int8"}) {
    const Case test = caseOf(name);
    const Plan plan(context(), test.transform);
    ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS);
    EXPECT_EQ(check(session(), test, plan).fault, "");
  }
  const std::string text = contentsOf(files().at(0));
  EXPECT_TRUE(contains(text, "real+half real+half"));
  EXPECT_TRUE(contains(text, "real+int8 interleaved"));
  EXPECT_TRUE(contains(text, "real real dct3=16:1:1"));
}

// The data of these callbacks is released by then, so tuning must not run them.
TEST_F(Tuning, ServesPlansWithCallbacksOfEveryForm) {
  for (const int form : {0, 1, 2}) {
    Case test = caseOf(form == 1 ? "r2c:4:d:2" : "c2c:2:s:2");
    if (form == 0) test.transform.in.layout = test.transform.out.layout = CLFFT_COMPLEX_PLANAR;
    test.preCallback = test.postCallback = form < 2;
    test.indexedPre = test.indexedPost = form == 2;
    test.callbackLocalMemory = form == 0;
    const Plan plan(context(), test.transform);
    EXPECT_FALSE(contains(check(session(), test, plan).plan, "(tuned)"));
    ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS) << clfftGetLastErrorMessage();
    EXPECT_TRUE(contains(expectRight(test).plan, "(tuned)"));
  }
}

TEST_F(Tuning, AFileThatIsNotUnderstoodIsNeverOverwritten) {
  const Plan plan = planFor("c2c:2:s");
  ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS);
  std::ofstream(files().at(0)) << "clfft-tuning 2\n";
  EXPECT_TRUE(
      refused(clfftTunePlan(plan.get(), queue()), CLFFT_FILE_CREATE_FAILURE, "clfft-tuning 2"));
  EXPECT_EQ(contentsOf(files().at(0)), "clfft-tuning 2\n");
  EXPECT_TRUE(refused(clfftTunePlan(plan.get(), nullptr), CLFFT_INVALID_COMMAND_QUEUE, "null"));
}

/// Little memory keeps the measurements short.
shim::Disguise withLittleMemory(shim::Disguise device) {
  device.memoryBytes = 1 << 20;
  return device;
}

TEST_F(Tuning, ACalibrationServesLaterPlansAndKeepsWhatWasTuned) {
  shim::Disguise device = withLittleMemory(gpu(16, 4096));
  device.buildableLocalBytes = 3100;
  shim::disguise(device);
  const Case test = caseOf("c2c:2:s:8");
  const Plan earlier(context(), test.transform);
  ASSERT_EQ(clfftTunePlan(earlier.get(), queue()), CLFFT_SUCCESS);
  const std::string tuned = contentsOf(files().at(0));

  clfftCalibration found{};
  ASSERT_EQ(clfftCalibrateDevice(queue(), &found), CLFFT_SUCCESS) << clfftGetLastErrorMessage();
  EXPECT_GT(std::min({found.memoryBytesPerSecond, found.singleOpsPerSecond,
                      found.doubleOpsPerSecond, found.launchSeconds}),
            0);
  EXPECT_EQ(found.localBytes, 3072);
  EXPECT_EQ(found.changesPlans, 1);
  const std::string text = contentsOf(files().at(0));
  EXPECT_TRUE(text.starts_with(tuned + "calibration units=2 => ")) << text;

  const std::string used = "planned with the device's calibration";
  EXPECT_FALSE(contains(check(session(), test, earlier).plan, used));
  const std::string later = expectRight(test).plan;
  EXPECT_TRUE(contains(later, used));
  EXPECT_TRUE(contains(later, "(tuned)"));

  std::ofstream(files().at(0)) << text.substr(0, text.find("local-bytes")) << "local-bytes=8192\n";
  clfftTeardown();
  const std::string absurd = expectRight(test).plan;
  EXPECT_FALSE(contains(absurd, used));
  EXPECT_TRUE(contains(absurd, "its local memory is too far from what the device reports"));
}

TEST_F(Tuning, CalibratingLooksBeyondReportedLimitsOnlyWhereThatIsAllowed) {
  shim::Disguise device = withLittleMemory(gpu(16, 4096));
  device.nvidiaMajor = 7;
  device.buildableLocalBytes = 10000;
  shim::disguise(device);
  clfftCalibration found{};
  ASSERT_EQ(clfftCalibrateDevice(queue(), &found), CLFFT_SUCCESS) << clfftGetLastErrorMessage();
  EXPECT_EQ(found.localBytes, 9728);
  EXPECT_TRUE(contains(expectRight(caseOf("c2c:1024:s:2")).plan, "planned with"));

  const ScopedVariable style("CLFFT_KERNELS", "portable");
  device.withoutDouble = true;
  pretend(device);
  ASSERT_EQ(clfftCalibrateDevice(queue(), &found), CLFFT_SUCCESS) << clfftGetLastErrorMessage();
  EXPECT_EQ(found.localBytes, 4096);
  EXPECT_EQ(found.doubleOpsPerSecond, 0);
}

TEST_F(Tuning, ACalibrationThatFailsSavesNothing) {
  shim::disguise(withLittleMemory(cpu(4, 4096)));
  EXPECT_TRUE(refused(clfftCalibrateDevice(nullptr, nullptr), CLFFT_INVALID_COMMAND_QUEUE, "null"));
  for (const size_t call : {1, 30, 40, 55}) {
    shim::failCall(call);
    EXPECT_NE(clfftCalibrateDevice(queue(), nullptr), CLFFT_SUCCESS) << call;
    EXPECT_TRUE(files().empty());
  }
  ASSERT_EQ(clfftCalibrateDevice(queue(), nullptr), CLFFT_SUCCESS) << clfftGetLastErrorMessage();
  std::ofstream(files().at(0)) << "clfft-tuning 2\n";
  EXPECT_TRUE(
      refused(clfftCalibrateDevice(queue(), nullptr), CLFFT_FILE_CREATE_FAILURE, "clfft-tuning 2"));
  EXPECT_EQ(contentsOf(files().at(0)), "clfft-tuning 2\n");
}

}  // namespace
}  // namespace clfft::test
