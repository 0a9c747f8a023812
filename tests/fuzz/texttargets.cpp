// Small languages, and what programs print.
#include "client/markdown/tex.h"
#include "client/printable.h"
#include "client/unifieddiff.h"
#include "host/approvalrule.h"
#include "host/commandoutput.h"
#include "host/semver.h"
#include "hostplugins/checkpoints/ignorerules.h"
#include "hostplugins/git-status/formats.h"
#include "hostplugins/mcp-oauth/challenge.h"
#include "hostplugins/mcp-resources/uritemplate.h"
#include "hostplugins/tool-fs-search/fileglob.h"
#include "hostplugins/web-fetch-http/page/markdown.h"
#include "targets.h"

namespace graft::fuzz {
namespace {

void fuzzRules(const std::string &input)
{
    const auto quoted = ApprovalRule::parse("tool " + shellWord(input));
    require(quoted.size() == 1 && quoted[0].words == std::vector<std::string>{"tool", input},
            "any text can be one word");
    for (const ApprovalRule &rule : ApprovalRule::parse(commandRules({{"network"}}, input))) {
        require(!rule.isOpen && rule.words[0] == "network", "a command asks for nothing but itself");
        require(rule.covers(rule), "a rule covers itself");
    }
    std::vector<ApprovalRule> rules;
    refusalOf([&] { rules = ApprovalRule::parse(input); });
    for (const ApprovalRule &rule : rules) {
        const ApprovalRule again = ApprovalRule::parse(rule.text()).at(0);
        require(again.words == rule.words && again.isOpen == rule.isOpen, "what is written reads back");
    }
}

void fuzzSemver(const std::string &input)
{
    const auto [head, rest] = headAndRest(input);
    const auto version = Version::parse(head);
    const auto range = VersionRange::parse(rest);
    if (version && range && range->admits(*version))
        require(range->admitsAny({{}, {"0"}}, {{UINT64_MAX}}), "a range that admits one version admits some");
}

void fuzzTex(const std::string &input)
{
    const auto text = markdown::texAsText(asUtf8(input));
    require(!text || (!text->empty() && text->size() <= 16 * input.size()), "a formula keeps its scale");
}

void fuzzGitOutput(const std::string &input)
{
    api::GitStatus status;
    api::ChangedFiles files;
    refusalOf([&] { git::parseStatus(input, status); });
    refusalOf([&] { git::parseRaw(input); });
    refusalOf([&] { git::addCounts(files, input); });
    refusalOf([&] { git::parsePatch(input); });
    for (const std::string &patch : git::hunkPatchesOf(input, input.size() % 2))
        require(patch.contains("@@"), "a hunk's patch has a hunk");
    require(hunksOf(input).size() == size_t(qs('\n' + input).count("\n@@ -")), "no hunk is lost");
}

void fuzzHtml(const std::string &input)
{
    GumboOutput *page = gumbo_parse_with_options(&kGumboDefaultOptions, input.data(), input.size());
    const QString text = markdownOf(*page->root, QUrl("https://example.com/a/"));
    gumbo_destroy_output(&kGumboDefaultOptions, page);
    require(text.isValidUtf16(), "a page gives text");
}

void fuzzPatterns(const std::string &input)
{
    const auto [head, rest] = headAndRest(asUtf8(input));
    const checkpoints::IgnoreRules rules(rest + "\n!*", "/project", {});
    require(!rules.ignores("/project/" + head, false), "the last pattern decides");
    refusalOf([&] { FileGlob(rest).matches(head); });
    if (const auto place = TemplatePlace::of(qs(rest), qs(head)))
        require(place->with("x").startsWith(place->before), "a completion keeps what is before it");
}

void fuzzHeaders(const std::string &input)
{
    for (const std::string &scope : oauth::Challenge::parse(input).scopes)
        require(!scope.empty() && !scope.contains(' '), "a scope is one word");
}

void fuzzShownText(const std::string &input)
{
    const QString text = qs(input);
    require(printable(text).size() == text.size(), "offsets stay");
    for (const QString &shown : {printable(text), revealed(text)})
        require(!shown.contains('\x1b') && !shown.contains(u'\u202e'), "nothing can hide or move text");
}

void fuzzCommandOutput(const std::string &input)
{
    const std::string plain = plainOutput(input);
    require(!plain.contains('\x1b') && !plain.contains('\r') && !plain.contains('\0'), "no code is left");
    require(plainOutput(plain) == plain, "plain text stays as it is");
    require(std::ranges::count(plain, '\n') == std::ranges::count(input, '\n'), "no line is lost");
    require(!QByteArrayView(input).isValidUtf8() || QByteArrayView(plain).isValidUtf8(),
            "no character is cut");
    require(plainOutput(input + "\x1b[1;31mred\x1b]0;title\a\x1bPq\x1b\\.")
                == plainOutput(input + "\x1b\\red."),
            "a broken code does not let the next one through");
    require(plainOutput(input + "\x1b[0mend").ends_with("end"), "text after a code is kept");
}

const bool textsAreListed = addTargets({{"rules", fuzzRules},
                                        {"semver", fuzzSemver},
                                        {"tex", fuzzTex},
                                        {"git-output", fuzzGitOutput},
                                        {"html", fuzzHtml},
                                        {"patterns", fuzzPatterns},
                                        {"challenge", fuzzHeaders},
                                        {"shown-text", fuzzShownText},
                                        {"command-output", fuzzCommandOutput}});

} // namespace
} // namespace graft::fuzz
