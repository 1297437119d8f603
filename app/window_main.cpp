// pitwall-window: the same command line as pitwall, with Qt for the window and for chart images.
#include <QApplication>
#include <iostream>

#include "app/cli/command_line.h"
#include "core/posix/files.h"
#include "ui/charts/chart_image.h"
#include "ui/posts/post_pdf.h"
#include "ui/theme.h"
#include "ui/window_owner.h"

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

/// Filters Qt's start-up messages. If Qt cannot start, it advises reinstalling even if only the display is missing.
/// It also warns at length of a locale without UTF-8, which it has already replaced by then.
void tellOfStart(QtMsgType type, const QMessageLogContext& context, const QString& message) {
  static bool lacksDisplay = false;
  static QString pluginProblem;
  if (type == QtFatalMsg) {
    if (lacksDisplay) {
      std::cerr << "pitwall: There is no display to open the window on, or it does not answer. Use a desktop or a new "
                   "`ssh -X`, or see `pitwall --help` for the commands.\n";
    } else {
      std::cerr << "pitwall: Qt cannot start: " << (pluginProblem.isEmpty() ? message : pluginProblem).toStdString()
                << "\nUnset any variables QT_*, or build or install Pitwall again.\n";
    }
    std::_Exit(1);
  }
  lacksDisplay = lacksDisplay || message.contains("could not connect to display") || message.contains("wl_display");
  if (QLatin1StringView(context.category) == "qt.qpa.plugin") {
    pluginProblem = message;
  } else if (!message.startsWith("Detected locale")) {
    std::cerr << message.toStdString() << '\n';
  }
}

void startQt(char** argv, std::optional<QApplication>& application) {
  provideFontConfiguration();
  const QtMessageHandler usual = qInstallMessageHandler(tellOfStart);
  application.emplace(qtArgumentCount, argv);
  qInstallMessageHandler(usual);
}

int openWindow(char** argv, const std::string& databasePath) {
  std::optional<QApplication> application;
  startQt(argv, application);
  pitwall::applyTheme();
  const pitwall::WindowOwner owner(databasePath);
  return QApplication::exec();
}

void startOffscreen(char** argv, std::optional<QApplication>& application) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  qunsetenv("QT_SCALE_FACTOR");
  startQt(argv, application);
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<QApplication> offscreen;
  const auto render = [&](const auto& spec, auto format, const auto& style) {
    if (!offscreen) startOffscreen(argv, offscreen);
    return pitwall::renderChartImage(spec, format, style);
  };
  const auto renderPdf = [&](const pitwall::DrawnPost& post) {
    if (!offscreen) startOffscreen(argv, offscreen);
    return pitwall::renderPostPdf(post);
  };
  return pitwall::runCommandLine(
      argc, argv,
      {.require = [] {},
       .openWindow = [argv](const std::string& databasePath) { return openWindow(argv, databasePath); },
       .renderImage = render,
       .renderPdf = renderPdf});
}
