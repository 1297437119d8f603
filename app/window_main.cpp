// pitwall-window: the same command line as pitwall, with Qt for the window and for chart images.
#include <QApplication>

#include "app/cli/command_line.h"
#include "core/model/diagnostic.h"
#include "core/posix/files.h"
#include "ui/charts/chart_image.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace {

/// QApplication keeps a reference to the count, and gets no arguments of ours to misread.
int qtArgumentCount = 1;

/// A headless node may have no fonts set up at all. Pitwall brings its own, so that deserves no error message.
void provideFontConfiguration() {
  const auto ours = pitwall::programFolder().parent_path() / "share/pitwall/fonts.conf";
  if (!qEnvironmentVariableIsSet("FONTCONFIG_FILE") && !std::filesystem::exists("/etc/fonts/fonts.conf") &&
      exists(ours))
    qputenv("FONTCONFIG_FILE", ours.c_str());
}

int openWindow(char** argv, const std::string& databasePath) {
  using pitwall::environmentVariable;
  // Without this, Qt aborts with advice to reinstall the application.
  if ((environmentVariable("DISPLAY") + environmentVariable("WAYLAND_DISPLAY") + environmentVariable("QT_QPA_PLATFORM"))
          .empty()) {
    throw pitwall::Error("There is no display to open the window on.",
                         "Use a desktop or `ssh -X`, or see `pitwall --help` for the commands.");
  }
  const QApplication application(qtArgumentCount, argv);
  pitwall::applyTheme();
  pitwall::MainWindow window(databasePath);
  window.show();
  return QApplication::exec();
}

void startOffscreen(char** argv, std::optional<QApplication>& application) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  qunsetenv("QT_SCALE_FACTOR");
  application.emplace(qtArgumentCount, argv);
}

}  // namespace

int main(int argc, char** argv) {
  provideFontConfiguration();
  std::optional<QApplication> offscreen;
  const auto render = [&](const auto& spec, auto format, const auto& style) {
    if (!offscreen) startOffscreen(argv, offscreen);
    return pitwall::renderChartImage(spec, format, style);
  };
  return pitwall::runCommandLine(
      argc, argv,
      {.require = [] {},
       .openWindow = [argv](const std::string& databasePath) { return openWindow(argv, databasePath); },
       .renderImage = render});
}
