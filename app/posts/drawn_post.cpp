#include "app/posts/drawn_post.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "app/posts/post_files.h"
#include "app/services/confined_file.h"
#include "app/services/library.h"
#include "app/services/saved_views.h"
#include "app/services/view_validation.h"
#include "core/analysis/figures.h"
#include "core/catalog/catalog.h"
#include "core/chart/shared_colours.h"
#include "core/model/spelling.h"
#include "core/model/text.h"
#include "core/post/portable_views.h"
#include "core/post/reruns.h"
#include "core/view/ineffective_options.h"
#include "core/view/no_match.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

constexpr std::size_t maxImageBytes = 10 << 20;
constexpr std::size_t maxBytesOfAllImages = 50 << 20;

View viewOfCommand(const PostCommand& command, Database& database) {
  View view = viewFrom(command.savedView.empty() ? command.options
                                                 : addedToSavedView(database, command.savedView, command.options));
  if (!command.value && view.table.has_value() != command.isTable) {
    throw Error("The view \"" + printable(command.savedView) + "\" is a " + (view.table ? "table." : "chart."),
                view.table ? "Start the block with table." : "Start the block with chart.");
  }
  return view;
}

ResultPtrs citedBy(const AuthorNotes& author, const ResultIndex& index) {
  ResultPtrs cited = pointersTo(author.citedUnloaded);
  for (const ResultId id : author.cited) {
    if (const Result* result = index.find(id)) cited.push_back(result);
  }
  return cited;
}

void drawFigure(View view, DrawnItem& item, const PostSources& sources) {
  Drawing drawing = sources.explorer.draw(view, sources.database, sources.brand);
  if (!drawing.whyEmpty().empty()) throw Error(drawing.whyEmpty(), "");
  if (!drawing.table && std::ranges::all_of(drawing.chart.series, &ChartSeries::hidden))
    throw Error("Every series is hidden.", "Show at least one.");
  std::set<std::string> given;
  for (const auto& [name, value] : item.command.options) given.insert(name);
  std::ranges::move(
      drawing.table ? ineffectiveOptions(view, given, *drawing.table) : ineffectiveOptions(view, given, drawing.chart),
      std::back_inserter(item.warnings));
  PostFigure& figure = item.figure.emplace(std::move(view), std::move(drawing));
  figure.cited = citedBy(figure.drawing.author(), *sources.explorer.snapshot());
}

void computeValue(const View& view, const ResultPtrs& results, DrawnItem& item, const PostSources& sources) {
  const ValueKind kind = *item.command.value;
  ResultSource source = sourceOf(sources.database);
  ChartSurroundings around{.source = &source,
                           .baseline = Baseline(*sources.explorer.snapshot(), view.baseline),
                           .published = [&] { return sources.explorer.published(results); },
                           .rounds = view.filter.chosen(Field::Round)};
  const Suite suite = results.front()->suite;
  if (isOfRivals(kind)) {
    around.absent = bundledCatalogAbout(suite).absent;
  } else if (kind != ValueKind::Score && view.picked.empty()) {
    around.absent = absentResults(view.filter, results, suite);
  }
  item.value = evaluateValue(kind, view.chart, results, around);
}

/// Throws Error if a view names one result, which has lost a value that the view also asks for.
void requireUnchangedResult(const Filter& filter, const ResultIndex& index) {
  const ResultPtrs named = index.matching({.values = {{Field::Id, filter.chosen(Field::Id)}}});
  if (filter.chosen(Field::Id).size() != 1 || named.size() != 1) return;
  for (const auto& [field, values] : filter.values) {
    if (std::ranges::count(index.matching({.values = {{field, values}}}), named.front()) > 0) continue;
    throw Error(printable(fmt::format("The command says {}, but {} has \"{}\".",
                                      flagText("--" + nameOf(field), *values.begin()), systemTitle(*named.front()),
                                      valueOf(*named.front(), field))),
                "Correct the command and the text around it, or draft the post again.");
  }
}

/// Returns the results that a view chooses. Throws Error if it cannot be drawn as it was meant.
ResultPtrs requireResultsOf(const View& view, Explorer& explorer) {
  ResultPtrs results = explorer.chosenBy(view);
  if (results.empty()) requireUnchangedResult(view.filter, *explorer.snapshot());
  if (results.empty() && view.table != TableKind::Accelerators) throw noMatch(*explorer.snapshot(), view.filter);
  if (const auto unknown = unknownDimensionOf(view.chart, results); unknown && !results.empty()) {
    throw Error(
        fmt::format("{}: \"{}\" is no field or parameter of these results.", unknown->flag, printable(unknown->name)),
        chooseFrom(unknown->name, unknown->known));
  }
  return results;
}

void drawCommand(DrawnItem& item, const PostSources& sources) {
  item.command = parsePostCommand(item.source.text);
  if (item.command.value && item.source.kind == PostItem::Kind::Figure)
    throw Error("A value cannot be a figure.", "Write it in a sentence, between single backticks.");
  const ResultIndex& index = *sources.explorer.snapshot();
  View view = withIds(viewOfCommand(item.command, sources.database), sources.database);
  item.localOption = localOptionOf(viewFrom(item.command.options));
  requireKnownRefs(item.command.options, sources.database);
  for (const std::string& warning : misspeltValuesOf(index, view.filter)) item.warnings.push_back(capitalized(warning));
  const auto choose = [&] {
    ResultPtrs results = requireResultsOf(view, sources.explorer);
    item.chosen.insert(item.chosen.end(), results.begin(), results.end());
    if (const Result* pinned = requireBaseline(view, index).pinned()) item.chosen.push_back(pinned);
    return results;
  };
  ResultPtrs results = choose();
  if (item.command.followsReruns) {
    view = withLatestReruns(std::move(view), index);
    results = choose();
  }
  item.command.value ? computeValue(view, results, item, sources) : drawFigure(std::move(view), item, sources);
}

/// Undoes the percent-encoding that editors give a file name with spaces.
std::string fileNameIn(const std::string& address) {
  std::string name;
  for (std::size_t at = 0; at < address.size(); ++at) {
    unsigned byte = 0;
    const char* digits = address.data() + at + 1;
    const bool isEncoded = address[at] == '%' && at + 2 < address.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    name += isEncoded ? static_cast<char>(byte) : address[at];
    if (isEncoded) at += 2;
  }
  return name;
}

void readImage(DrawnItem& item, const DrawnPost& post) {
  const std::string address = lowercase(item.source.text);
  if (address.starts_with("https://") || address.starts_with("http://")) {
    item.warnings.emplace_back("An image on the web is missing from the PDF, and is not embedded in the page.");
    return;
  }
  struct ImageType {
    std::string_view signature;
    const char* name;
  };
  constexpr std::array<ImageType, 3> types{{{"\x89PNG\r\n", "png"}, {"\xFF\xD8\xFF", "jpeg"}, {"GIF8", "gif"}}};
  const std::string name = fileNameIn(item.source.text);
  std::string bytes = readConfinedFile(post.path.parent_path(), name, maxImageBytes);
  const auto* type =
      std::ranges::find_if(types, [&](const ImageType& one) { return bytes.starts_with(one.signature); });
  if (type == types.end())
    throw Error("\"" + printable(name) + "\" is not a PNG, JPEG or GIF image.", "Convert it to one of those.");
  std::size_t total = bytes.size();
  for (const DrawnItem& earlier : post.items) total += earlier.image ? earlier.image->bytes.size() : 0;
  if (total > maxBytesOfAllImages) throw Error("The post's images are larger than 50 MiB in all.", "Use smaller ones.");
  item.image = PostImage{.fileName = fmt::format("image-{}.{}", stableHash(bytes).substr(0, 8), type->name),
                         .mediaType = std::string("image/") + type->name,
                         .bytes = std::move(bytes),
                         .nameInFolder = name};
}

DrawnItem attempt(PostItem source, const std::function<void(DrawnItem&)>& draw) {
  DrawnItem item{.source = std::move(source)};
  try {
    draw(item);
  } catch (const Error& error) {
    item.error = {
        .severity = Severity::Error, .line = item.source.line, .cause = error.cause(), .nextStep = error.nextStep()};
  }
  return item;
}

void checkPostLimits(const DrawnPost& post) {
  const auto figures = std::ranges::count(post.outline.items, PostItem::Kind::Figure, &PostItem::kind);
  if (post.outline.items.size() > maxPostItems || std::cmp_greater(figures, maxPostFigures)) {
    throw Error(fmt::format("The post has more than {} figures, or more than {} figures, values and images in all.",
                            maxPostFigures, countOf(maxPostItems, "")),
                "Split it.");
  }
}

}  // namespace

ShownFigures DrawnItem::shown() const {
  if (value) return {{"", value->text}};
  if (!figure) return {};
  return figure->drawing.table ? figuresShownBy(*figure->drawing.table) : figuresShownBy(figure->drawing.chart);
}

FigureRecord DrawnPost::record() const {
  FigureRecord all;
  for (const DrawnItem& item : items) {
    if (item.figure || item.value) all[item.command.key()] = item.shown();
  }
  return all;
}

void DrawnPost::requireComplete() const {
  constexpr std::size_t mostListed = 10;
  std::vector<std::string> faults;
  for (const DrawnItem& item : items) {
    if (!item.error) continue;
    faults.push_back(printable(joinNonEmpty(
        {fmt::format("{}:{}:", path.string(), item.source.line), item.error->cause, item.error->nextStep}, " ")));
  }
  if (faults.empty()) return;
  const std::size_t count = faults.size();
  faults.resize(std::min(count, mostListed));
  throw Error(join(faults, " "),
              count > mostListed ? fmt::format("There are {} more faults.", count - mostListed) : "");
}

DrawnItem drawPostItem(const std::string& markdown, const PostSources& sources) {
  return attempt(outlineOfPost(markdown).items.at(0), [&sources](DrawnItem& drawn) { drawCommand(drawn, sources); });
}

DrawnPost drawPost(std::string text, std::filesystem::path path, const PostSources& sources) {
  if (text.size() > maxPostBytes)
    throw Error("The post is longer than " + formatBytes(maxPostBytes) + ".", "Split it.");
  const auto oneState = sources.database.reading();
  DrawnPost post;
  post.path = std::move(path);
  post.text = std::move(text);
  post.outline = outlineOfPost(post.text);
  post.brand = sources.brand;
  post.snapshot = sources.explorer.snapshot();
  checkPostLimits(post);
  post.items.reserve(post.outline.items.size());
  std::vector<ChartSpec*> charts;
  std::size_t tables = 0;
  for (const PostItem& source : post.outline.items) {
    post.items.push_back(attempt(source, [&](DrawnItem& item) {
      source.kind == PostItem::Kind::Image ? readImage(item, post) : drawCommand(item, sources);
    }));
    if (!post.items.back().figure) continue;
    PostFigure& figure = *post.items.back().figure;
    if (!figure.view.table) charts.push_back(&figure.drawing.chart);
    figure.number = figure.view.table ? ++tables : charts.size();
    figure.fileStem = fileStemOf(figure.name());
  }
  shareColours(charts);
  return post;
}

}  // namespace pitwall
