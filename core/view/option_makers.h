#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/text.h"
#include "core/view/view_options.h"

// What the files that define a view's options have in common.
namespace pitwall {

using OptionTexts = std::vector<std::string>;

// Each of these appends a group of options, in the order in which help lists them.
void addSelectionOptions(std::vector<ViewOption>& options);
void addFigureOptions(std::vector<ViewOption>& options);
void addPresentationOptions(std::vector<ViewOption>& options);

/// Throws an Error that says what is expected, and suggests the nearest of the names.
[[noreturn]] void refuseValue(const std::string& value, const std::string& expected, const OptionTexts& names = {});

std::int64_t countWithin(const std::string& text, std::int64_t least, std::int64_t most);

template <typename Enum>
Enum choiceFrom(const std::string& text) {
  const auto named = enumNamed<Enum>(text);
  if (!named) refuseValue(text, "one of " + join(allNames<Enum>(), ", "), allNames<Enum>());
  return *named;
}

/// `member` gives the option's place in a view, which holds an Enum or an optional one.
template <typename Enum, typename Member>
ViewOption choiceOption(const char* name, const char* help, Member member,
                        ViewOption::Use use = ViewOption::Use::Chart) {
  return {name,
          use,
          help,
          allNames<Enum>(),
          false,
          [member](const View& view) {
            static const View defaults;
            const std::optional<Enum> value = member(view);
            return value == member(defaults) ? OptionTexts() : OptionTexts{nameOf(*value)};
          },
          [member](View& view, const std::string& text) { member(view) = choiceFrom<Enum>(text); }};
}

template <typename Member>
ViewOption textOption(const char* name, ViewOption::Use use, const char* help, Member member) {
  return {name,
          use,
          help,
          {},
          false,
          [member](const View& view) { return member(view).empty() ? OptionTexts() : OptionTexts{member(view)}; },
          [member](View& view, const std::string& text) { member(view) = text; }};
}

}  // namespace pitwall
