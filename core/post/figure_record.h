#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/chart/chart_spec.h"
#include "core/table/table_spec.h"

// A record of the numbers that a post showed when its author last accepted them, so that changes can be pointed out.
namespace pitwall {

/// What one figure or value shows, by label. A live value has one text, with an empty label.
using ShownFigures = std::map<std::string, std::string>;
/// By the key of each figure's or value's command.
using FigureRecord = std::map<std::string, ShownFigures>;

ShownFigures figuresShownBy(const ChartSpec& chart);
ShownFigures figuresShownBy(const TableSpec& table);

/// Describes the first few differences: "Dell XE9680: 10.32 → 10.51; …". It is empty if there are none.
std::string describeChanges(const ShownFigures& before, const ShownFigures& after);

std::string recordJson(const FigureRecord& record);
/// Throws Error.
FigureRecord parseFigureRecord(std::string_view json);

}  // namespace pitwall
