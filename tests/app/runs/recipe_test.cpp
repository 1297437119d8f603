#include "app/runs/recipe.h"

#include <gmock/gmock.h>

#include "core/model/diagnostic.h"
#include "core/run/default_batch.h"
#include "tests/support/scratch.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;

TEST(Recipes, WhatIsSavedReadsBack) {
  const Scratch scratch;
  const Recipe recipe{{.workload = "command",
                       .command = "echo \"it's\"\n\\ é",
                       .environment = {{"A.B", "007"}},
                       .nodes = {"n2", "n1"},
                       .repeats = 3},
                      {{"env.X", {"01", "2"}}, {"nodes", {"1", "2"}}}};
  writeRecipe(recipe, scratch.path("r.toml"));
  EXPECT_EQ(readRecipe(scratch.path("r.toml")), recipe);
  EXPECT_EQ(runSpecFromJson(toJson(recipe.spec)), recipe.spec);
}

TEST(Recipes, AMistakeIsNamedWithItsLine) {
  const Scratch scratch;
  const TextMap causes{{"stepz = 3", ":2: There is no setting \"stepz\""},
                       {"steps = \"many\"", ":2: The setting steps has a value of the wrong kind"},
                       {"steps = = 3", "r.toml:2: "},
                       {"[sweep]\nnodes = 2", "nodes is no list"}};
  for (const auto& [line, cause] : causes) {
    const std::string file = scratch.write("r.toml", "\xEF\xBB\xBFworkload = \"resnet50\"\r\n" + line);
    EXPECT_THAT([&file] { readRecipe(file); }, testing::ThrowsMessage<Error>(HasSubstr(cause)));
  }
}

TEST(Recipes, ASweepIsEveryCombination) {
  std::vector<std::string> labels;
  for (const Launch& run : runsOf({{}, {SweepAxis::parse("batch=2, 4"), SweepAxis::parse("env.A=x,y")}})) {
    labels.push_back(run.label);
    EXPECT_EQ(run.label, "batch=" + std::to_string(run.spec.batch.value()) + ", A=" + run.spec.environment.at("A"));
  }
  EXPECT_THAT(labels, testing::ElementsAre("batch=2, A=x", "batch=2, A=y", "batch=4, A=x", "batch=4, A=y"));
  const SweepAxis odd{"env.GPUS", {"0,1", "", " a", "b\"", "c"}};
  EXPECT_EQ(SweepAxis::parse(odd.text()), odd);
  EXPECT_THROW(runsOf({{}, {SweepAxis::parse("precision=fp32,fp7")}}), Error);
}

TEST(Recipes, AStrongStudyHasOneGlobalBatchThatEverySizeCanShare) {
  std::vector<std::int64_t> sizes;
  for (const Launch& run : runsOf(scalingStudyOf({{.batch = 8, .nodeCount = 6, .ranksPerNode = 2}}, Study::Strong))) {
    sizes.push_back(run.spec.nodeTotal());
    EXPECT_EQ(run.spec.globalBatch, 24);
  }
  EXPECT_THAT(sizes, testing::ElementsAre(1, 2, 4, 6));
}

TEST(Recipes, AStrongStudyStartsFromTheBatchThatTheEngineTakesOnAGpu) {
  for (const std::string& model : RunChoices::models()) {
    for (const std::string& preset : RunChoices::presets(model)) {
      const RunSpec spec{.workload = model, .preset = preset, .nodeCount = 2};
      EXPECT_GT(defaultBatchOf(spec).onCpu, 0) << model;
      const std::int64_t expected = model == "resnet50" && preset != "fashion" ? 32 : defaultBatchOf(spec).onGpu;
      EXPECT_EQ(scalingStudyOf({spec}, Study::Strong).spec.globalBatch, expected) << model;
    }
  }
}

TEST(Recipes, ASweepOfTheEngineEndsInAChartWithARowForEachRun) {
  const Scratch scratch;
  scratch.write("r.toml",
                "workload = 'resnet50'\npreset = 'tiny'\nrepeats = 2\n[sweep]\nenv.OMP_NUM_THREADS = [1, 2]\n");
  const ProcessOutcome outcome =
      scratch.shell("pitwall run r.toml --steps 2 && pitwall chart --view 'Sweep 1' -o sweep.csv");
  ASSERT_EQ(outcome.exitCode, 0) << outcome.errors;
  EXPECT_THAT(scratch.read("sweep.csv"),
              testing::AllOf(HasSubstr("OMP_NUM_THREADS=1"), HasSubstr("OMP_NUM_THREADS=2")));
  for (const Row& result : rowsOf(scratch.shell("pitwall results --format csv").output))
    EXPECT_EQ(result.at("runs"), "2");
}

}  // namespace
}  // namespace pitwall::test
