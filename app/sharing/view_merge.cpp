// Merges a bundle's views with the receiver's own.
#include <fmt/format.h>

#include <algorithm>

#include "app/services/saved_views.h"
#include "app/sharing/bundle_merge.h"
#include "app/sharing/handover.h"
#include "app/sharing/shared_views.h"
#include "core/model/text.h"
#include "core/post/portable_views.h"
#include "core/view/view_options.h"

namespace pitwall {
namespace {

class ViewMerger {
 public:
  explicit ViewMerger(BundleMerge& merge)
      : merge_(merge),
        stored_(loadViews(merge.database)),
        received_(loadReceivedItems(merge.database, merge.source, viewItemName(""))) {}

  /// Returns true if it stored the view.
  bool mergeView(const BundledView& view) {
    if (!isUsable(view)) {
      // A post must fail for want of it, and not draw the receiver's view of that name.
      if (stored_.contains(view.name)) merge_.renamedViews[view.name] = otherNameFor(view);
      return false;
    }
    const MergeStep step = mergeAs(view.name, view.options);
    if (step != MergeStep::KeepMine || isOwnViewComingBack(view)) return step == MergeStep::TakeTheirs;
    if (!stored_.contains(view.name)) {
      merge_.warn(fmt::format("You have deleted the bundle's view \"{}\", and it stays deleted.", view.name),
                  "To get it back, remove the import and import the bundle again.");
      return false;
    }
    const std::string otherName = merge_.renamedViews[view.name] = otherNameFor(view);
    const MergeStep otherStep = mergeAs(otherName, view.options);
    merge_.warn(fmt::format(
        R"(Your view "{}" differs from the bundle's, and was kept. )"
        R"(The bundle's is saved as "{}", which its posts draw.{})",
        view.name, otherName,
        otherStep == MergeStep::KeepMine ? " You have changed or deleted that one, so it was not updated." : ""));
    return otherStep == MergeStep::TakeTheirs;
  }

 private:
  bool isUsable(const BundledView& view) try {
    if (const std::string option = localOptionOf(viewFrom(view.options)); !option.empty())
      throw Error("It uses " + option + ", which means something else in this database.", "");
    return true;
  } catch (const Error& error) {
    merge_.warn(fmt::format("The view \"{}\" was skipped. {}", view.name, error.cause()), error.nextStep());
    return false;
  }

  /// "VIEW (SENDER)", with a number if an unrelated view has that name too.
  std::string otherNameFor(const BundledView& view) {
    const auto isTaken = [&](const std::string& name) {
      if (std::ranges::count(merge_.bundle.manifest.views, name, &BundledView::name) > 0) return true;
      return stored_.contains(name) && stored_.at(name) != view.options && received_[viewItemName(name)].empty();
    };
    std::string name = fmt::format("{} ({})", view.name, merge_.name());
    for (int copy = 2; isTaken(name); ++copy) name = fmt::format("{} ({} {})", view.name, merge_.name(), copy);
    return name;
  }

  MergeStep mergeAs(const std::string& name, const ViewOptions& options) {
    const std::string item = viewItemName(name);
    const std::string mine = stored_.contains(name) ? digestOfView(stored_.at(name)) : "";
    const bool mayUpdate = merge_.isNewest || mine.empty();
    const MergeStep step = mergeStepOf(mine, received_[item], digestOfView(options), mayUpdate);
    if (mayUpdate) recordSuppliedView(merge_.database, merge_.source, name, options);
    if (step == MergeStep::TakeTheirs) {
      storeView(merge_.database, name, stored_[name] = options);
      recordReceivedItem(merge_.database, merge_.source, item, received_[item] = digestOfView(options));
    }
    return step;
  }

  /// True if the receiver's view differs only in how it names its results, and in what sharing masks.
  bool isOwnViewComingBack(const BundledView& view) try {
    if (!explorer_) explorer_.emplace(loadSnapshot(merge_.database));
    const auto mine = portableView(savedView(merge_.database, view.name), *explorer_, merge_.database);
    const auto isSameOption = [this](const auto& own, const auto& sent) {
      return own.first == sent.first &&
             (own.second == sent.second || merge_.ownRedactor().redactProse(own.second) == sent.second ||
              merge_.ownRedactor().redact(own.second) == sent.second);
    };
    return mine && std::ranges::equal(optionsOf(*mine), view.options, isSameOption);
  } catch (const Error&) {
    return false;
  }

  BundleMerge& merge_;
  std::map<std::string, ViewOptions> stored_;
  TextMap received_;
  std::optional<Explorer> explorer_;
};

}  // namespace

void mergeViews(BundleMerge& merge) {
  ViewMerger merger(merge);
  std::size_t stored = 0;
  for (const BundledView& view : merge.bundle.manifest.views) stored += merger.mergeView(view) ? 1 : 0;
  if (stored > 0) merge.brought.push_back(countOf(stored, "view"));
}

}  // namespace pitwall
