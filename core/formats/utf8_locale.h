#pragma once

#include <locale.h>  // NOLINT(modernize-deprecated-headers): newlocale is POSIX, not C++.

namespace pitwall {

/// Switches the thread to UTF-8. libarchive converts members' names to the thread's locale, and returns no name at all
/// if the locale cannot represent it.
class Utf8Locale {
 public:
  Utf8Locale() : locale_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(::uselocale(locale_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (locale_ != nullptr) ::freelocale(locale_);
  }

 private:
  locale_t locale_;
  locale_t previous_;
};

}  // namespace pitwall
