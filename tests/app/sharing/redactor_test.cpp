#include "core/bundle/redactor.h"

#include <gtest/gtest.h>

#include "core/bundle/bundle_names.h"

namespace pitwall::test {
namespace {

TEST(Redactor, ShortensPathsWhereverTheyStand) {
  Redactor redactor;
  redactor.addLocalPath("/data/my logs");
  for (const auto& [text, redacted] :
       TextMap{{"/mnt/data/imagenet", "…/imagenet"},
               {"cd /home/ada; ls", "cd …; ls"},
               {"--data=/a/b/c.", "--data=…/c."},
               {R"({"file": "/w/x/train.py", "a": "b\n/w/x/y"})", R"({"file": "…/train.py", "a": "b\n…/y"})"},
               {"PATH=/opt/a/bin:/opt/b/sbin", "PATH=…/bin:…/sbin"},
               {"gcc -I/opt/a/include", "gcc -I…/include"},
               {"login1:/scratch/ada/run", "login1:…/run"},
               {"file:///srv/a/b.txt", "file://…/b.txt"},
               {"in ~/work/run", "in …/run"},
               {"see/data/my logs/a/b.txt:3: bad", "see…/b.txt:3: bad"},
               {R"(C:\Users\ada\runs.xlsx)", "…/runs.xlsx"}})
    EXPECT_EQ(redactor.redact(text), redacted);
}

TEST(Redactor, LeavesWhatOnlyLooksLikeAPathOrASecret) {
  for (const char* text : {"1,200 images/s", "A / B", "200Gb/s /400Gb/s", "N/A", "</b>", "$DATA/train/x",
                           "https://example.org/home/a/b", "eos_token=<|endoftext|>", "max_tokens=128",
                           "pad_token: 50256", R"({"key": "seed", "value": "12345678ab"})", "metric_key: eval_accuracy",
                           "HF_TOKEN=$HF_TOKEN", "Basic configuration-of-the-system", "task-0123456789abcdefghij"})
    EXPECT_EQ(Redactor().redact(text), text);
  EXPECT_EQ(Redactor().redactProse("POST /v1/models from /home/ada/x/y"), "POST /v1/models from …/y");
}

TEST(Redactor, MasksSecretsInTheFormsThatLogsHave) {
  for (const auto& [text, redacted] :
       TextMap{{"HF_TOKEN=abc", "HF_TOKEN=••••••"},
               {"--api-key abc", "--api-key ••••••"},
               {"password: hunter", "password: ••••••"},
               {R"({'WANDB_API_KEY': 'abcdefgh', 'a': 1})", R"({'WANDB_API_KEY': '••••••', 'a': 1})"},
               {R"("{\"hf_token\":\"abc123xyz\"}")", R"("{\"hf_token\":\"••••••\"}")"},
               {R"({"key": "hub_token", "value": "abc123xyz"})", R"({"key": "hub_token", "value": "••••••"})"},
               {"Authorization: Bearer abcdefghijklmnop1", "Authorization: Bearer ••••••"},
               {"https://ada:pw@example.org/a?access_token=abc123xyz&b=1",
                "https://ada:••••••@example.org/a?access_token=••••••&b=1"},
               {"-----BEGIN X PRIVATE KEY-----\nabc\n-----END X PRIVATE KEY-----\nb",
                "-----BEGIN X PRIVATE KEY-----••••••\n\n-----END X PRIVATE KEY-----\nb"}})
    EXPECT_EQ(Redactor().redact(text), redacted);
}

TEST(Redactor, AStreamGivesWhatTheWholeTextGives) {
  Redactor redactor;
  redactor.addSecret("hunter2x");
  for (const char* end : {"\n", " "}) {
    std::string log;
    for (int line = 0; line < 30'000; ++line) log += std::to_string(line) + " read /a/b/c with hunter2x" + end;
    const std::string streamed = readAll(redactor.redacting(textSource(log)), log.size() * 2);
    EXPECT_TRUE(streamed == redactor.redact(log));
    EXPECT_EQ(streamed.find("hunter"), std::string::npos);
  }
}

TEST(BundleNames, AnyTextBecomesANameThatIsAccepted) {
  std::string accents;
  while (accents.size() < 300) accents += "é";
  for (const std::string& text : {std::string(), std::string(" ../a/b\\c\n"), std::string("\xff.."), "a" + accents}) {
    EXPECT_FALSE(isPlainName(text));
    EXPECT_TRUE(isPlainName(toPlainName(text)));
    EXPECT_TRUE(isConfinedPath(toConfinedPath(text)));
  }
}

}  // namespace
}  // namespace pitwall::test
