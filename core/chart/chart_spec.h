#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/brand/brand.h"
#include "core/chart/chart_controls.h"
#include "core/chart/chart_request.h"
#include "core/chart/result_note.h"

// A chart is a value: a pure function makes a ChartSpec, and one renderer draws it for screen and file.
namespace pitwall {

struct Tick {
  double value = 0;
  std::string label;  ///< May have two lines.
};

struct Axis {
  double min = 1;
  double max = 10;
  Scale scale = Scale::Log;
  std::vector<Tick> ticks;
  bool ticksAreData = false;  ///< True if the ticks mark measured sizes rather than round numbers.
  std::string suffix;         ///< Follows each tick's label: "%", "×".
  std::string title;
  bool isByteRate = false;  ///< If true, the ticks read "5 GB/s".
  bool isOfDates = false;   ///< If true, the chart has set the ends and the ticks itself. See date_axis.h.

  /// Returns how far along the axis a value lies, from 0 to 1. valueAt() is the inverse.
  double fractionOf(double value) const;
  double valueAt(double fraction) const;
  bool shows(double value) const;
};

struct ChartRow {
  std::string label;
  std::string sublabel;
  bool isHeading = false;  ///< A heading spans the chart and has no point.
  /// One line that may replace both labels where there is little room. It is as distinct as they are.
  std::string shortLabel{};
  std::size_t axis = 0;  ///< Its index in ChartSpec::sectionAxes, if there are any.
};

/// A line of the chart's data file.
struct DataRow {
  std::string label;
  std::string category;  ///< Fills the column `x` in a chart of rows.
  double y = 0;          ///< The measured figure, even where a figure derived from it is drawn.
  std::optional<Range> range;
  /// Further columns, as names and values escaped for CSV. All points of a chart must have the same names.
  std::vector<std::pair<std::string, std::string>> columns;
};

/// How a point's colour differs from that of its series, because of a highlight or because the point needs attention.
enum class Tint { None, Highlight, Pale, Alert };

struct ChartPoint {
  ResultId result = 0;
  std::size_t row = 0;  ///< Its index in ChartSpec::rows, in a chart of rows.
  double x = 0;         ///< Its horizontal position in a chart of lines, or its column's index in a grid.
  double value = 0;
  std::optional<double> from;      ///< Where this part of a stacked bar starts. It ends at `value`.
  std::vector<double> runs;        ///< The values of the single runs, all positive and ascending.
  std::optional<std::size_t> run;  ///< If the point belongs to one run, that run's index in the result.
  bool faint = false;
  bool isEmphasized = false;  ///< It answers the question of the chart, as the best of its column does.
  std::string valueText;      ///< A point without one is not labelled.
  std::string detailText;
  std::string tooltip;  ///< Plain text.
  std::optional<DataRow> data;
  bool isHighlighted = false;
  Tint tint = Tint::None;
};

inline constexpr int paletteSize = 8;
inline constexpr int neutralColour = -1;
/// A light grey for the bars of a baseline. It is too light for text.
inline constexpr int mutedColour = -2;
/// A third grey, which is further from the background than the neutral one.
inline constexpr int strongGreyColour = -3;
/// The brand's own colour, or Pitwall's first.
inline constexpr int highlightColour = 0;
inline constexpr int alertColour = 1;
/// Added to any of these colours, it gives a pale shade of it.
inline constexpr int paleShade = 100;

enum class SeriesStyle {
  Dots,
  Line,
  DashedLine,
  Curves,  ///< A thin line through the points of each run.
};

struct ChartSeries {
  std::string name;
  int colour = 0;  ///< An index into the theme's palette, or neutralColour.
  SeriesStyle style = SeriesStyle::Dots;
  std::size_t marker = 0;  ///< Selects a shape, so that series differ in more than colour.
  bool hidden = false;     ///< A hidden series has no points, and appears only in the window's legend.
  std::vector<ChartPoint> points;
  std::string shortName{};  ///< May replace the name in a strip of figures, where the subtitle says the rest.
  std::string summary{};    ///< A line that stands under a strip of figures.
  /// What the colour stands for in any chart, such as "submitter=Dell". Empty if the colour must stay as it is.
  std::string colourOwner{};
  std::string submitter{};  ///< Set if the chart's colours tell submitters apart, and the series has just one.

  int colourOf(const ChartPoint& point) const;
  const std::string& briefName() const { return shortName.empty() ? name : shortName; }
};

/// A dashed line. In a chart of rows it is vertical, at its first point's value.
struct ReferenceLine {
  std::vector<std::pair<double, double>> points;  ///< x and value.
  std::string label;
  std::string series;     ///< If set, the line takes this series' colour, and is hidden with it.
  bool isTarget = false;  ///< True if the chart is about reaching this line. It is then drawn boldly.
};

/// A shaded rectangle behind the series of a chart of lines, such as the range in which a figure usually lies.
struct ReferenceBand {
  Range x;
  Range value;
  std::string series;  ///< If set, the band takes this series' colour, and is hidden with it.
};

/// A table under the horizontal axis of a chart of lines, which has each point's figure straight below the point.
struct FigureStrip {
  std::string unit;         ///< Follows a short series name: "H100, minutes".
  bool isFallback = false;  ///< If true, the strip is used only if the figures do not all fit beside their points.
};

/// Explains a colour that is not that of one series.
struct ColourKey {
  std::string name;
  int colour = 0;
};

struct ChartSpec {
  enum class Layout {
    Rows,
    Lines,
    Matrix,  ///< A square grid. The rows also name the columns, and a point's x is its column's index.
    Grid,    ///< A table of figures, with `rows` and `columns`.
  };

  std::string title;
  std::string subtitle;
  Layout layout = Layout::Rows;
  Marks marks = Marks::Dots;
  Axis valueAxis;
  Axis xAxis;
  std::vector<ChartRow> rows;
  std::vector<ChartRow> columns;
  /// If there are any, a chart of rows is drawn as small multiples, each with one of these in place of `valueAxis`.
  std::vector<Axis> sectionAxes;
  std::optional<FigureStrip> strip;
  std::vector<ChartSeries> series;
  std::vector<ReferenceLine> references;
  std::vector<ReferenceBand> bands;
  bool showLegend = false;
  bool legendNamesRows = false;  ///< If true, columns need no labels of their own.
  /// If true, a label that does not fit in the plot and is listed below it also states its point's x.
  bool labelsNeedX = true;
  AuthorNotes author;
  OptionStates options;
  std::string caution;     ///< What would mislead a reader who did not know it. It stands under the subtitle.
  std::string methodNote;  ///< Explains how to read the figures, below the plot.
  std::string source;
  std::string footnote;  ///< Must be published beside the image. Each paragraph is one line.
  std::string whyEmpty;  ///< If there is nothing to draw, says why and what to do next.
  BrandPtr brand;
  std::vector<ColourKey> colourKeys;  ///< They follow the series in the legend, and are shown even without those.
  std::string highlighted;            ///< Names the highlighted results, if there are others too: "Dell".
  std::string highlightOwner;         ///< The same as a ChartSeries::colourOwner, if it is one value of one field.

  bool isEmpty() const { return series.empty(); }
  bool hasColumns() const { return layout == Layout::Rows && marks == Marks::Columns; }
  bool hasRuns() const;
  const Axis& axisOfRow(std::size_t row) const;
  bool shows(const ChartPoint& point) const;
  /// Returns the colour of the series with this name, or neutralColour if there is none.
  int colourOf(const std::string& seriesName) const;
  /// Keeps the reference lines and bands of a series attached to it when its name changes.
  void renameReferences(const std::string& oldSeriesName, const std::string& newSeriesName);
  /// Returns the text under the plot: how to read it, what was hidden, and the source. A brand's source line
  /// follows on a line of its own.
  std::string notes(bool showsRuns = true) const;
  /// Returns the footnote, followed by the notes for the author. Each paragraph is one line.
  std::string caption() const;
};

/// Narrows or widens the axes. A range that its axis cannot show is ignored. With a range of values, small
/// multiples share one axis.
void applyZoom(ChartSpec& spec, const Zoom& zoom);

/// Returns the texts that a request's `renames` can replace, each once.
std::vector<std::string> labelsOf(const ChartSpec& spec);

/// Applies a request's title, subtitle and renames.
void applyWording(ChartSpec& spec, const ChartRequest& request);

}  // namespace pitwall
