#include <gtest/gtest.h>

#include <QApplication>

#include "ui/theme.h"

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include <QThread>
#endif

#ifdef __SANITIZE_THREAD__
// Qt is not instrumented, so ThreadSanitizer cannot see that its event queue orders a sender before the receiver.
// These two hooks tell it: one is the last thing that posting does, and the other the first that delivering does.
static char eventQueue = 0;

extern "C" void g_main_context_wakeup(void* context) {
  static const auto wakeUp = reinterpret_cast<void (*)(void*)>(::dlsym(RTLD_NEXT, "g_main_context_wakeup"));
  __tsan_release(&eventQueue);
  wakeUp(context);
}

class Application : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (event->type() == QEvent::MetaCall) {
      QThread::msleep(2);  // The event can be taken from the queue just before its sender gets to the hook.
      __tsan_acquire(&eventQueue);
    }
    return QApplication::notify(receiver, event);
  }
};
#else
using Application = QApplication;
#endif

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Offscreen, so that the tests neither need a display nor disturb one.
  qputenv("QT_QPA_PLATFORM", "offscreen");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const Application application(argc, argv);
  pitwall::applyTheme();
  return RUN_ALL_TESTS();
}
