#include "core/bundle/redactor.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>
#include <ranges>

#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/run/secrets.h"

namespace pitwall {
namespace {

constexpr std::size_t shortestSecret = 6;
constexpr std::string_view pathEnds = " \t\r\n\"'`,;:|<>()[]{}=\\";

bool isAlphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }
bool isNameLetter(char letter) { return isAlphanumeric(letter) || letter == '_' || letter == '-'; }
bool endsPath(char letter) { return letter == '\0' || pathEnds.find(letter) != std::string_view::npos; }

std::size_t firstOf(std::string_view text, std::string_view letters, std::size_t from) {
  return std::min(text.find_first_of(letters, from), text.size());
}

/// Models have settings such as eos_token and metric_key, whose values are short words, markup or numbers.
bool isSecretSetting(std::string_view name, std::string_view value) {
  if (value.empty() || !isLikelySecret(name)) return false;
  const std::string lower = lowercase(name);
  const bool isAmbiguous = lower.ends_with("token") || lower.ends_with("key") || lower.ends_with("pass");
  if (!isAmbiguous) return lowercase(value) != "none" && value != "null" && lowercase(value) != "false";
  const bool isWords = std::ranges::none_of(value, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  const bool isVariable = std::ranges::none_of(name, [](unsigned char letter) { return std::islower(letter) != 0; });
  const bool isCertain = lower.ends_with("api_key") || lower.ends_with("apikey") || contains(lower, "secret") ||
                         contains(lower, "access") || contains(lower, "auth") || isVariable;
  return value.size() >= shortestSecret && !parseNumber(value) && value.front() != '<' && value.front() != '[' &&
         (isCertain || !isWords);
}

/// Masks the values in `name: value`, `"name": "value"` and `name=value`, which SecretMasker leaves to be shown, and in
/// MLLOG's `"key": "name", "value": "value"`.
void maskNamedValues(std::string& text) {
  constexpr std::string_view quotes = "\\\"'";
  constexpr std::string_view mllogValue = R"(", "value)";
  for (std::size_t at = 1; (at = firstOf(text, ":=", at)) < text.size(); ++at) {
    std::size_t nameEnd = text.find_last_not_of(quotes, at - 1) + 1;
    if (std::string_view(text).substr(0, nameEnd).ends_with(mllogValue)) nameEnd -= mllogValue.size();
    std::size_t nameStart = nameEnd;
    while (nameStart > 0 && isNameLetter(text[nameStart - 1])) --nameStart;
    const std::string_view name = std::string_view(text).substr(nameStart, nameEnd - nameStart);
    // Slurm's account is part of a node's profile, and the engine logs it as JSON if a run names its own.
    const bool isAccount = name == "account" && nameEnd < at;
    if (!isAccount && (name.size() < 3 || !isLikelySecret(name))) continue;
    const std::size_t opening = std::min(text.find_first_not_of(' ', at + 1), text.size());
    const std::size_t start = std::min(text.find_first_not_of(quotes, opening), text.size());
    if (start > opening + 1 && text[opening] != '\\') continue;  // An empty string.
    const std::size_t end = firstOf(text, start > opening ? "\\\"'\r\n" : "\\\"'\r\n \t,;})&", start);
    const std::string_view value = std::string_view(text).substr(start, end - start);
    if (!value.starts_with('$') && (isAccount ? !value.empty() : isSecretSetting(name, value)))
      text.replace(start, end - start, secretMask);
  }
}

/// Masks what follows a prefix by which a service marks its tokens.
void maskPrefixedTokens(std::string& text) {
  constexpr std::size_t shortestToken = 16;
  constexpr std::array<std::string_view, 12> prefixes{"Bearer ", "Basic ", "sk-",    "ghp_",    "gho_", "github_pat_",
                                                      "glpat-",  "xoxb-",  "nvapi-", "wandb_v", "AKIA", "ASIA"};
  const auto isTokenLetter = [](char letter) { return isNameLetter(letter) || contains(".+/=", {&letter, 1}); };
  for (const std::string_view prefix : prefixes) {
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;) {
      const bool startsWord = at == 0 || (!isNameLetter(text[at - 1]) && text[at - 1] != '/' && text[at - 1] != '+');
      at += prefix.size();
      if (!startsWord) continue;
      std::size_t end = at;
      while (isTokenLetter(text[end])) ++end;
      const bool hasDigit = firstOf(std::string_view(text).substr(at, end - at), "0123456789", 0) < end - at;
      if (end - at >= shortestToken && hasDigit) text.replace(at, end - at, secretMask);
    }
  }
}

void maskPrivateKeys(std::string& text) {
  constexpr std::string_view marker = "PRIVATE KEY-----";
  for (std::size_t at = 0; (at = text.find(marker, at)) != std::string::npos;) {
    at += marker.size();
    const std::size_t end = text.find("-----END", at);
    if (end == std::string::npos) return;
    const auto lines = std::ranges::count(std::string_view(text).substr(at, end - at), '\n');
    text.replace(at, end - at, std::string(secretMask) + std::string(lines, '\n'));
    at = std::min(text.find(marker, at), text.size() - 1) + 1;
  }
}

/// "…/imagenet". The last name is dropped too if it is a user's, as in "/home/ada".
std::string shortenedPath(std::string_view path, char separator) {
  const std::vector<std::string> parts = splitNonEmpty(path, separator);
  const std::string parent = parts.size() < 2 ? "" : lowercase(parts[parts.size() - 2]);
  const bool isHome = parent == "home" || parent == "users" || path == environmentVariable("HOME");
  return parts.size() < 2 || isHome ? "…" : "…/" + parts.back();
}

/// Shortens paths such as C:\Users\ada\runs.xlsx, which come in tables and notes.
void shortenWindowsPaths(std::string& text) {
  for (std::size_t at = 1; (at = text.find(":\\", at)) != std::string::npos; ++at) {
    if (std::isupper(static_cast<unsigned char>(text[at - 1])) == 0 || (at > 1 && isNameLetter(text[at - 2]))) continue;
    const std::size_t length = firstOf(text, " \t\r\n\"',;", at) - at + 1;
    if (length > 4) text.replace(at - 1, length, shortenedPath(text.substr(at - 1, length), '\\'));
  }
}

/// Whether the slash can start a path, unlike those in "images/s", "</b>" and "$DATA/train".
bool followsBoundary(std::string_view before) {
  if (before.empty()) return true;
  if (before.ends_with("\\n") || before.ends_with("\\t") || before.ends_with("file://")) return true;
  const bool isCompilerFlag = before.ends_with(" -I") || before.ends_with(" -L") || before.ends_with(" -v");
  return isCompilerFlag || contains(" \t\r\n\"'`,;:|>([{=@", before.substr(before.size() - 1));
}

}  // namespace

void Redactor::addLocalPath(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  if (!path.starts_with('/')) return;
  localPaths_.emplace(path);
  longestPath_ = std::max(longestPath_, path.size());
}

void Redactor::addSecret(const std::string& value) {
  if (value.size() >= shortestSecret && !contains(value, "\n") && !contains(value, secretMask)) secrets_.insert(value);
}

void Redactor::addSecretsAmong(const TextMap& values) {
  for (const auto& [name, value] : values) {
    if (isSecretSetting(name, value)) addSecret(value);
  }
}

std::string Redactor::withoutSecrets(std::string text) const {
  // In reverse order, a secret comes before any other that it starts with.
  for (const std::string& secret : secrets_ | std::views::reverse) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += secretMask.size())
      text.replace(at, secret.size(), secretMask);
  }
  maskPrivateKeys(text);
  maskPrefixedTokens(text);
  maskNamedValues(text);
  return SecretMasker()(std::move(text));
}

std::size_t Redactor::knownPathLength(std::string_view text) const {
  std::size_t length = 0;
  for (std::size_t end = 2; end <= std::min(text.size(), longestPath_); ++end) {
    if (end < text.size() && isNameLetter(text[end])) continue;
    const std::string_view start = text.substr(0, end);
    const auto next = localPaths_.lower_bound(start);
    if (next == localPaths_.end() || !next->starts_with(start)) break;
    if (*next == start) length = end;
  }
  return length;
}

std::string Redactor::withoutPaths(const std::string& text, bool onlyKnown) const {
  std::string redacted;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos;) {
    const std::string_view before = std::string_view(text).substr(0, at);
    if (text[at + 1] == '/') {
      const bool isUrl = before.ends_with(':') && !before.ends_with("file:") && text[at + 2] != '/';
      at = isUrl ? firstOf(text, " \t\r\n\"'<>)", at) : at + 1;
      continue;
    }
    const std::string_view rest = std::string_view(text).substr(at);
    const std::size_t known = knownPathLength(rest);
    const bool isInHome = before.ends_with('~') && followsBoundary(before.substr(0, at - 1));
    const bool isAtStart = followsBoundary(before) || before.ends_with(":/");
    const bool isKnown = known > 0 && (isAtStart || contains(rest.substr(1, known - 1), "/"));
    if (!isKnown && (onlyKnown || !(isAtStart || isInHome))) {
      ++at;
      continue;
    }
    std::size_t length = known;
    while (length < rest.size() && !endsPath(rest[length])) ++length;
    while (length > known && rest[length - 1] == '.') --length;
    const std::string_view path = rest.substr(0, length);
    const bool hasTwoNames = splitNonEmpty(path, '/').size() > 1;
    const bool isRate = std::isdigit(static_cast<unsigned char>(text[at + 1])) != 0;  // "200Gb/s /400Gb/s"
    if (hasTwoNames && (isKnown || !isRate)) {
      redacted.append(text, copied, at - copied - (isInHome && at > copied ? 1 : 0)).append(shortenedPath(path, '/'));
      copied = at + length;
    }
    at += std::max<std::size_t>(length, 1);
  }
  redacted.append(text, copied);
  if (!onlyKnown) shortenWindowsPaths(redacted);
  return redacted;
}

std::string Redactor::redact(std::string text) const { return withoutPaths(withoutSecrets(std::move(text)), false); }

std::string Redactor::redactProse(std::string text) const {
  return withoutPaths(withoutSecrets(std::move(text)), true);
}

TextMap Redactor::redact(const TextMap& values) const {
  TextMap redacted;
  for (const auto& [name, value] : values)
    redacted[redact(name)] = isSecretSetting(name, value) ? std::string(secretMask) : redact(value);
  return redacted;
}

ByteSource Redactor::redacting(ByteSource source) const {
  struct Stream {
    std::string unread;
    std::string redacted;
    std::size_t handedOut = 0;
  };
  return [this, source = std::move(source), stream = std::make_shared<Stream>()](std::span<char> buffer) {
    constexpr std::size_t chunkBytes = 1 << 18;
    if (stream->handedOut == stream->redacted.size()) {
      std::string& text = stream->unread;
      const std::size_t kept = text.size();
      text.resize(kept + chunkBytes);
      text.resize(kept + readFully(source, std::span(text).subspan(kept)));
      // A chunk ends between lines, or else between words, and before a key that it would cut.
      std::size_t end = text.size();
      if (text.size() == kept + chunkBytes) {
        for (const std::size_t cut :
             {text.rfind(' '), text.rfind('\r'), text.rfind('\n'), text.rfind("\n-----BEGIN")}) {
          if (cut != std::string::npos && cut > text.size() - chunkBytes / 2) end = cut + 1;
        }
      }
      stream->redacted = redact(text.substr(0, end));
      stream->handedOut = 0;
      text.erase(0, end);
    }
    const std::size_t count = stream->redacted.copy(buffer.data(), buffer.size(), stream->handedOut);
    stream->handedOut += count;
    return count;
  };
}

}  // namespace pitwall
