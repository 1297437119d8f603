// The logic behind the dialog for a new run: its form, its summary, its command and what it remembers.
#include "app/runs/run_draft.h"

#include <gmock/gmock.h>

#include "app/runs/last_choices.h"
#include "app/runs/run_command.h"
#include "app/runs/run_fields.h"
#include "app/runs/run_summary.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/run/run_registry.h"
#include "tests/support/scratch.h"

namespace pitwall::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const RunQuestion& questionTitled(const std::string& title) {
  return *std::ranges::find(runQuestions(), title, &RunQuestion::title);
}

/// Four checked nodes of eight GPUs, one that has not been checked, and a cluster.
std::vector<StoredNode> fleet() {
  std::vector<StoredNode> nodes;
  for (const char* name : {"gpu1", "gpu2", "gpu3", "gpu4"}) {
    nodes.push_back({{.name = name, .host = "127.0.0.1"},
                     {{"accelerators_installed", "8"}, {"accelerator_installed_model", "NVIDIA H100"}}});
  }
  nodes.push_back({{.name = "new", .host = "127.0.0.1"}});
  nodes.push_back({{.name = "hpc", .host = "127.0.0.1", .slurm = true, .gpus = 4}});
  return nodes;
}

RunDraft draftOn(const std::string& question, const std::vector<std::string>& nodes) {
  RunDraft draft;
  draft.setKnownNodes(fleet());
  draft.setQuestion(questionTitled(question));
  for (const std::string& node : nodes) draft.toggleNode(node, true);
  return draft;
}

std::string problemOf(const RunDraft& draft) try {
  draft.recipeToStart();
  return "";
} catch (const Error& error) {
  return error.what();
}

/// A recipe's file does not keep the order of its axes, so the runs are sorted.
std::multiset<std::string> specsOf(const Recipe& recipe) {
  std::multiset<std::string> specs;
  for (const Launch& run : runsOf(recipe)) specs.insert(toJson(run.spec));
  return specs;
}

/// Between them they use every question, every type of option and every type of axis.
std::vector<Recipe> variedRecipes(const Scratch& scratch) {
  std::vector<Recipe> recipes;
  for (
      const char* arguments : {
          "resnet50",
          "suite --preset tiny --node gpu1 --ranks-per-node 4 --checkpoints /ckpt",
          "bert --preset base --packing --cuda-graphs=false --warmup 0 --steps 7 --time-limit 5 --learning-rate 1e-5",
          "resnet50 --preset fashion --target 0.8 --data /data --workdir 'my bench' --sweep optimizer=sgd,lars",
          "resnet50 --mode infer --latency-bound 7 --steps 9 --sweep precision=fp16,bf16 --sweep batch=2,4",
          "resnet50 --sweep mode=train,infer",
          "bert --node gpu3,gpu1,gpu2 --ranks-per-node 8 --scaling-study strong --repeats 3",
          "bert --node hpc --nodes 6 --partition a,b --account x --scaling-study weak --sweep packing=false,true",
          "alltoall --node gpu1,gpu2 --ranks-per-node 2 --nvlink compare --max-bytes 1024 --sweep nodes=1,2",
          "fio --preset iops --node gpu1 --scratch 'a folder' --sweep jobs=1,2",
          R"(command --command $'-x "it\'s" $HOME\n\n`b` # é' --env 'A=-1, 2' --env B= --env PATH --sweep 'env.C-D="x,y","",z')",
          R"(command --node hpc --batch-script jobs/run.sub --log-files '*.log' -- --size 'a b' "it's")",
      }) {
    const ProcessOutcome saved = scratch.shell(std::string("pitwall run --save-recipe given.toml ") + arguments);
    EXPECT_EQ(saved.exitCode, 0) << arguments << '\n' << saved.errors;
    recipes.push_back(readRecipe(scratch.path("given.toml")));
  }
  return recipes;
}

TEST(RunDrafts, EverySettingOfEveryWorkloadHasAFieldWithItsHelpAndDefault) {
  for (const RunKind* kind : runKinds()) {
    for (const WorkloadDescriptor& workload : kind->workloads) {
      Recipe recipe;
      recipe.options.set("workload", workload.name);
      if (!kind->mode.empty()) recipe.options.set("mode", std::string(kind->mode));
      const RunDraft draft(recipe);
      const std::vector<RunField> fields = formFieldsOf(draft);
      const std::vector<RunField> axes = sweepFieldsOf(draft);
      for (const EngineSetting& setting : kind->settingsOf(workload)) {
        SCOPED_TRACE(workload.name + ", " + setting.name);
        EXPECT_NE(findSweepField(axes, setting.name), nullptr);
        if (setting.name == "mode") continue;  // The question chooses it.
        const auto field = std::ranges::find(fields, setting.name, &RunField::key);
        ASSERT_NE(field, fields.end());
        EXPECT_NE(field->help, "");
        EXPECT_THAT(field->help, Not(HasSubstr("by default")));
        EXPECT_NE(field->defaultText, "");
        EXPECT_EQ(field->choices.size(), setting.choices.size());
      }
    }
  }
}

TEST(RunDrafts, ARecipeGivesTheSameRunsAfterItHasBeenThroughTheForm) {
  const Scratch scratch;
  std::set<std::string> questions;
  for (const Recipe& recipe : variedRecipes(scratch)) {
    RunDraft draft(recipe);
    draft.setKnownNodes(fleet());
    EXPECT_EQ(specsOf(draft.recipe()), specsOf(recipe));
    questions.insert(draft.question().title);
  }
  EXPECT_EQ(questions.size(), runQuestions().size());
}

TEST(RunDrafts, TheCopiedCommandGivesTheSameRuns) {
  const Scratch scratch;
  for (const Recipe& recipe : variedRecipes(scratch)) {
    const std::string line = runCommandOf(recipe, "").line;
    const ProcessOutcome saved =
        scratch.shell(R"(pitwall() { command pitwall "$1" --save-recipe copied.toml "${@:2}"; }; )" + line);
    ASSERT_EQ(saved.exitCode, 0) << line << '\n' << saved.errors;
    EXPECT_EQ(specsOf(readRecipe(scratch.path("copied.toml"))), specsOf(recipe)) << line;
  }
}

TEST(RunDrafts, TheCopiedCommandNamesSecretsWithoutTheirValuesAndPathsFromHome) {
  RunDraft draft;
  draft.set("data", "sets/imagenet");
  draft.variables = {{"HF_TOKEN", "hush hush"}, {"NCCL_ALGO", "Ring"}};
  const RunCommand command = runCommandOf(draft.recipe(), "/a b.db");
  EXPECT_EQ(command.line,
            "pitwall --db '/a b.db' run resnet50 --data '~/sets/imagenet' --env HF_TOKEN --env 'NCCL_ALGO=Ring'");
  EXPECT_THAT(command.variablesToExport, ElementsAre("HF_TOKEN"));
  EXPECT_FALSE(command.holdsSecret);
  draft.sweep = {{"env.API_KEY", {"one", "two"}}};
  EXPECT_TRUE(runCommandOf(draft.recipe(), "").holdsSecret);
}

TEST(RunDrafts, AScalingStudyTakesEveryGpuAndSaysWhatItWillRun) {
  RunDraft draft = draftOn("Scaling", {"gpu1", "gpu2", "gpu3", "gpu4"});
  draft.set("repeats", std::int64_t{3});
  const RunSummary summary = summarizeRuns(draft.recipeToStart(), fleet());
  EXPECT_EQ(summary.extent, "3 sizes × 3 repeats, on up to 32 GPUs.");
  EXPECT_EQ(summary.work, "ResNet-50, synthetic data, at full size, on gpu1, gpu2, gpu3, gpu4, 8 ranks each.");
  EXPECT_EQ(summary.chart, "Ends in the chart “Scaling”.");
  EXPECT_EQ(summary.warning, "");

  draft.set(studyKey, "strong");
  draft.set(sizesKey, "2, 3");
  std::vector<std::string> runs;
  for (const Launch& run : runsOf(draft.recipeToStart()))
    runs.push_back(run.label + " " + std::to_string(run.spec.as<TrainingSpec>().globalBatch.value()));
  EXPECT_THAT(runs, ElementsAre("nodes=2 288", "nodes=3 288"));
}

TEST(RunDrafts, TheSummaryCountsGpusOnlyWhereItKnowsThem) {
  const auto summaryOf = [](const RunDraft& draft) { return summarizeRuns(draft.recipeToStart(), fleet()); };
  EXPECT_EQ(summaryOf(draftOn("Inference speed", {"gpu1"})).extent, "1 run × 1 repeat, on 8 GPUs.");
  EXPECT_EQ(summaryOf(draftOn("NVLink or PCIe", {"hpc"})).extent, "NVLink on and off × 3 repeats, on 4 GPUs.");
  const RunSummary unchecked = summaryOf(draftOn("Training speed", {"gpu1", "new"}));
  EXPECT_EQ(unchecked.extent, "1 run × 1 repeat, with 2 ranks.");
  EXPECT_EQ(unchecked.warning, "The GPUs of new are not known until the node is checked.");
  RunDraft crowded = draftOn("Training speed", {"gpu1"});
  crowded.set("ranks_per_node", std::int64_t{16});
  EXPECT_EQ(summaryOf(crowded).extent, "1 run × 1 repeat, with 16 ranks.");
  EXPECT_EQ(summaryOf(crowded).warning, "gpu1 has only 8 GPUs for 16 ranks.");
}

TEST(RunDrafts, WhatWasEnteredForOtherWorkDoesNotTakeEffectOutOfSight) {
  RunDraft draft = draftOn("Training speed", {});
  draft.set("preset", "tiny");
  draft.set("steps", std::int64_t{5});
  draft.set("accumulate", "2");
  draft.sweep = {{"optimizer", {"sgd", "lars"}}, {"precision", {"fp32", "bf16"}}};
  draft.setQuestion(questionTitled("Inference speed"));
  EXPECT_EQ(runCommandOf(draft.recipe(), "").line,
            "pitwall run resnet50 --mode infer --preset tiny --sweep 'precision=fp32,bf16'");
  draft.setQuestion(questionTitled("Network or storage"));
  draft.set("workload", "fio");
  EXPECT_EQ(runCommandOf(draft.recipe(), "").line, "pitwall run fio --preset tiny");
}

TEST(RunDrafts, TheSuitesLimitsFollowItsPreset) {
  RunDraft draft(suiteOf({}));
  draft.set("preset", "tiny");
  EXPECT_FALSE(draft.recipe().options.has("table_rows"));
  draft.set("preset", "full");
  EXPECT_EQ(draft.recipe().options.text("table_rows"), "2000000");
}

TEST(RunDrafts, EachProblemSaysWhatToChange) {
  EXPECT_THAT(problemOf(draftOn("Scaling", {"gpu1"})), HasSubstr("two or more nodes. Choose more"));
  EXPECT_THAT(problemOf(draftOn("Scaling", {"gpu1", "hpc"})), HasSubstr("how many of the cluster's nodes"));
  RunDraft draft = draftOn("Scaling", {"gpu1", "gpu2"});
  for (const auto& [sizes, problem] :
       TextMap{{"1, 4", "needs 4 nodes"}, {"1, x", "\"x\" is not a number"}, {"0", "cannot be 0"}}) {
    draft.set(sizesKey, sizes);
    EXPECT_THAT(problemOf(draft), HasSubstr(problem));
  }
  draft = draftOn("Training speed", {});
  draft.variables = {{"A", "1"}, {}, {"A", "2"}};
  EXPECT_THAT(problemOf(draft), HasSubstr("A is given twice"));
  draft.variables = {{"A=1", ""}};
  EXPECT_THAT(problemOf(draft), HasSubstr("equals sign"));
  draft.variables.clear();
  draft.toggleNode("local", false);
  EXPECT_THAT(problemOf(draft), HasSubstr("No node is chosen"));
}

TEST(LastChoices, AStudyIsReadyOnlyOnceTheUserHasChosen) {
  const Scratch scratch;
  const auto study = [&scratch](OneClickStudy kind, const std::vector<std::string>& nodes) {
    return draftOfStudy(kind, nodes, fleet(), scratch.path("recipes"));
  };
  StudyDraft first = study(OneClickStudy::WeakScaling, {"gpu1", "gpu2"});
  EXPECT_FALSE(first.isReady);
  first.draft.set("workload", "bert");
  first.draft.set("batch", std::int64_t{6});
  ASSERT_TRUE(rememberChoices(first.draft, scratch.path("recipes")));

  const StudyDraft strong = study(OneClickStudy::StrongScaling, {"gpu2", "gpu3", "gpu4"});
  ASSERT_TRUE(strong.isReady);
  EXPECT_EQ(runCommandOf(strong.draft.recipe(), "").line,
            "pitwall run bert --global-batch 48 --ranks-per-node 8 --node gpu2 --node gpu3 --node gpu4 "
            "--sweep 'nodes=1,2,3'");
  EXPECT_FALSE(study(OneClickStudy::WeakScaling, {"gpu1", "new"}).isReady);
  EXPECT_FALSE(study(OneClickStudy::NvLink, {"gpu1"}).isReady);
  EXPECT_FALSE(study(OneClickStudy::Suite, {"gpu1"}).isReady);
  scratch.write("recipes/.last-scaling.toml", "workload = 'gone'");
  EXPECT_FALSE(study(OneClickStudy::WeakScaling, {"gpu1", "gpu2"}).isReady);
}

TEST(LastChoices, NoSecretIsKeptAndTheStudyAsksForItAgain) {
  const Scratch scratch;
  RunDraft draft = draftOn("Scaling", {"gpu1", "gpu2"});
  draft.set("workload", "command");
  draft.set("command", "./run --token hush-one");
  draft.variables = {{"HF_TOKEN", "hush-two"}, {"URL", "https://ada:hush-three@127.0.0.1/"}, {"NCCL_ALGO", "Ring"}};
  draft.sweep = {{"env.API_KEY", {"hush-four", "hush-five"}}};
  ASSERT_TRUE(rememberChoices(draft, scratch.root()));
  EXPECT_THAT(scratch.read(".last-scaling.toml"), testing::AllOf(HasSubstr("Ring"), Not(HasSubstr("hush"))));
  const StudyDraft again = draftOfStudy(OneClickStudy::WeakScaling, {"gpu1", "gpu2"}, fleet(), scratch.root());
  EXPECT_FALSE(again.isReady);
  EXPECT_THAT(problemOf(again.draft), HasSubstr("A secret in HF_TOKEN is still masked. Type the secret in again."));
}

}  // namespace
}  // namespace pitwall::test
