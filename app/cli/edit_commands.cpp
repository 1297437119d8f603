#include <algorithm>
#include <iostream>

#include "app/cli/commands.h"
#include "app/runs/run_follower.h"
#include "app/services/result_ids.h"
#include "app/services/saved_views.h"
#include "app/services/tables.h"
#include "core/analysis/comparability.h"
#include "core/ingest/system_builder.h"
#include "core/model/text.h"
#include "core/view/no_match.h"
#include "db/edit_store.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

/// Matches and edits in one transaction, since a filter can test what an edit changes. Returns the results as they
/// were.
std::vector<Result> editMatchingResults(Session& session, const Filter& filter,
                                        const std::function<void(const std::vector<Result>&)>& edit) {
  // An edit with no filter would change every result.
  if (filter.isEmpty()) throw CLI::RequiredError("A filter, such as --id or --system,");
  Database& database = session.database();
  refreshRuns(database);  // This may wait for nodes, so it must not keep other writers out.
  auto transaction = database.writing();
  const ResultIndex index(listResults(database));
  std::vector<Result> results = matchingResults(index, withIds(filter, database));
  if (results.empty()) throw noMatch(index, filter);
  edit(results);
  transaction.commit();
  return results;
}

void requireOneSystem(const std::vector<Result>& results, const std::string& nextStep) {
  std::set<std::string> systems;
  for (const Result& result : results) systems.insert(systemIdentity(result));
  if (systems.size() > 1)
    throw Error("The filter matches " + countOf(systems.size(), "system") + ", so nothing was changed.", nextStep);
}

void addAnnotate(CLI::App& app, Session& session) {
  struct Options {
    std::optional<std::string> note;
    std::optional<std::string> publishedId;
    std::vector<std::string> added;
    std::vector<std::string> removed;
  };
  CLI::App* command = addCommand(
      app, "annotate",
      "Tag results, note something on them, or enter their result ID\n"
      "It changes every result that the filters match, and needs at least one filter. Edits outlast a new import of "
      "the same files.",
      {{"Tag a submitter's results of one round", "pitwall annotate --round 1.0 --submitter Dell --add-tag blog"},
       {"Note something on one result", "pitwall annotate --id 42 --note 'Before the firmware update'"}});
  auto options = std::make_shared<Options>();
  command->add_option_function<std::string>(
      "--note", [options](const std::string& text) { options->note = text; }, "Replaces the note");
  command
      ->add_option_function<std::string>(
          "--result-id", [options](const std::string& text) { options->publishedId = text; },
          "MLCommons' ID of the result, such as 1.0-1007")
      ->type_name("ID");
  command->add_option("--add-tag", options->added, "A tag to give them")->type_name("TAG")->allow_extra_args(false);
  command->add_option("--remove-tag", options->removed, "A tag to take from them")
      ->type_name("TAG")
      ->allow_extra_args(false);
  command->callback([&session, options, filter = addFilterOptions(*command)] {
    if (!options->note && !options->publishedId && options->added.empty() && options->removed.empty()) {
      throw CLI::RequiredError("One of --note, --result-id, --add-tag and --remove-tag");
    }
    const AnnotationEdit edit = [&options](Annotation& annotation) {
      annotation.note = options->note.value_or(annotation.note);
      annotation.publishedId = options->publishedId.value_or(annotation.publishedId);
      annotation.tags = parseTags(join(annotation.tags, ",") + "," + join(options->added, ","));
      for (const std::string& tag : parseTags(join(options->removed, ","))) std::erase(annotation.tags, tag);
    };
    const std::vector<Result> results = editMatchingResults(session, *filter, [&](const std::vector<Result>& matched) {
      if (!options->publishedId.value_or("").empty())
        requireOneSystem(matched, "A result ID belongs to one system. Narrow the filter.");
      editAnnotations(session.database(), matched, edit);
    });
    std::cerr << "Annotated " << countOf(results.size(), "result") << ".\n";
  });
}

Corrections parseCorrections(const std::vector<std::string>& assignments) {
  Corrections corrections;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const auto field = enumNamed<SystemField>(assignment.substr(0, equals));
    if (!field || equals == std::string::npos) {
      throw CLI::ValidationError(
          "--set", field ? "Write FIELD=VALUE." : choiceProblem(assignment.substr(0, equals), allNames<SystemField>()));
    }
    corrections[*field] = trimmed(std::string_view(assignment).substr(equals + 1));
  }
  try {
    validateCorrections(corrections);
  } catch (const Error& error) {
    throw CLI::ValidationError("--set", error.what());
  }
  return corrections;
}

void addCorrect(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(app, "correct",
                                 "Correct the systems of the matching results\n"
                                 "Use it where a system's description is missing or wrong. It needs at least one "
                                 "filter. Charts say that a system was corrected.",
                                 {{"Say how many accelerators a system has",
                                   "pitwall correct --system my-box --set nodes=1 --set accelerators_per_node=4"},
                                  {"Withdraw a correction", "pitwall correct --system my-box --set nodes="}});
  auto assignments = std::make_shared<std::vector<std::string>>();
  command
      ->add_option("--set", *assignments,
                   "Fields: " + join(allNames<SystemField>(), ", ") + ". An empty value withdraws the correction")
      ->type_name("FIELD=VALUE")
      ->allow_extra_args(false);
  auto topology = std::make_shared<std::string>();
  command->add_option("--topology", *topology, "Attaches the output of nvidia-smi topo -m")->type_name("FILE");
  const CLI::Option* all = command->add_flag("--all", "Allow the filter to match several systems");
  command->callback([&session, assignments, topology, all, filter = addFilterOptions(*command)] {
    if (assignments->empty() && topology->empty()) throw CLI::RequiredError("--set or --topology");
    Corrections corrections = parseCorrections(*assignments);
    std::set<std::string> systems;
    const std::vector<Result> results = editMatchingResults(session, *filter, [&](const std::vector<Result>& matched) {
      if (all->empty()) requireOneSystem(matched, "Narrow it, or add --all to correct them all.");
      for (const Result& result : matched) {
        if (systems.insert(result.system->key).second && !topology->empty())
          corrections.merge(topologyIn(*topology, *result.system));
      }
      storeCorrections(session.database(), systems, corrections);
    });
    std::cerr << "Corrected " << countOf(systems.size(), "system") << ".\n";
    const bool setsACount =
        corrections.contains(SystemField::Nodes) || corrections.contains(SystemField::AcceleratorsPerNode);
    System corrected = *results.front().system;
    applyCorrections(corrected, corrections);
    if (setsACount && !corrected.accelerators())
      std::cerr << "The total is known only once both nodes and accelerators_per_node are.\n";
  });
}

void addResultIds(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(app, "result-ids",
                                 "Enter MLCommons' result IDs from a table\n"
                                 "The footnotes of charts and tables cite these IDs.",
                                 {{"From a file with the header result_id,system", "pitwall result-ids ids.csv"}});
  auto file = std::make_shared<std::string>();
  command
      ->add_option("FILE", *file,
                   "CSV or TSV with the columns result_id and system, and if need be round, submitter and benchmark")
      ->required();
  command->callback([&session, file] {
    const ResultIdReport report = importResultIds(session.database(), *file);
    printDiagnostics(report.diagnostics);
    std::cerr << "Entered the ID of " << countOf(report.assigned, "result") << ".\n";
    session.exitStatus = report.assigned > 0 ? 0 : 1;
  });
}

}  // namespace

void addEditCommands(CLI::App& app, Session& session) {
  addAnnotate(app, session);
  addCorrect(app, session);
  addResultIds(app, session);
}

}  // namespace pitwall
