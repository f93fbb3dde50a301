"""run_shard.py MODULE: runs the shard of its tests that GoogleTest's variables choose."""

import os
import sys
import unittest

if __name__ == "__main__":
    module = unittest.defaultTestLoader.loadTestsFromModule(__import__(sys.argv[1]))
    tests = [test for suite in module if isinstance(suite, unittest.TestSuite) for test in suite]
    first, step = int(os.environ["GTEST_SHARD_INDEX"]), int(os.environ["GTEST_TOTAL_SHARDS"])
    result = unittest.TextTestRunner(verbosity=2).run(unittest.TestSuite(tests[first::step]))
    sys.exit(not (result.testsRun and result.wasSuccessful()))
