#include "host/semver.h"

#include "kernel/text.h"

#include <QRegularExpression>

namespace graft {
namespace {

using Bounds = std::vector<VersionRange::Bound>;

constexpr size_t longestRange = 1024;

// A version of which only the first `known` numbers are given, such as "1.x".
struct PartialVersion
{
    static std::optional<PartialVersion> parse(const QString &text)
    {
        static const QString number = R"((0|[1-9]\d{0,14}|[xX*]))";
        static const QString word = R"((?:0|[1-9]\d*|\d*[a-zA-Z-][a-zA-Z\d-]*))";
        static const QRegularExpression form(
            QString(R"(\A[v=]*%1(?:\.%1(?:\.%1(?:-(%2(?:\.%2)*))?(?:\+[a-zA-Z\d.-]+)?)?)?\z)")
                .arg(number, word));
        const QRegularExpressionMatch match = form.match(text);
        if (!match.hasMatch())
            return std::nullopt;
        PartialVersion partial;
        for (bool isNumber = true; partial.known < 3 && isNumber; partial.known += isNumber)
            partial.least.numbers[partial.known] =
                match.captured(int(partial.known) + 1).toULongLong(&isNumber);
        if (partial.known == 3) {
            std::ranges::transform(match.captured(4).split('.', Qt::SkipEmptyParts),
                                   std::back_inserter(partial.least.prerelease), &QString::toStdString);
        }
        return partial;
    }

    // The first release that differs in one of the first `count` numbers.
    Version after(size_t count) const
    {
        Version next;
        std::copy_n(least.numbers.begin(), count, next.numbers.begin());
        ++next.numbers[count - 1];
        return next;
    }

    Version least;
    size_t known = 0;
};

Version firstPrereleaseOf(const Version &version)
{
    return {version.numbers, {"0"}};
}

Bounds boundsOf(const std::string &sign, const PartialVersion &partial)
{
    const auto &[least, known] = partial;
    const auto sharing = [&](size_t count) {
        return Bounds{{">=", least}, {"<", firstPrereleaseOf(partial.after(std::min(count, known)))}};
    };
    if (known == 0)
        return sign == "<" || sign == ">" ? Bounds{{"<", firstPrereleaseOf({})}} : Bounds();
    if (sign == "^")
        return sharing(least.numbers[0] > 0 ? 1 : least.numbers[1] > 0 ? 2 : 3);
    if (sign.starts_with('~'))
        return sharing(2);
    if (known == 3)
        return {{sign.empty() ? "=" : sign, least}};
    if (sign.starts_with('>'))
        return {{">=", sign == ">" ? partial.after(known) : least}};
    if (sign.starts_with('<'))
        return {{"<", firstPrereleaseOf(sign == "<" ? least : partial.after(known))}};
    return sharing(known);
}

std::optional<Bounds> parseAlternative(QString text)
{
    static const QRegularExpression hyphen(R"(^(\S+) - (\S+)$)");
    static const QRegularExpression spacedSign(R"(([<>=~^]) )");
    static const QRegularExpression comparison(R"(^(~>?|\^|[<>]?=?)(.*))");
    text = text.simplified().replace(hyphen, R"(>=\1 <=\2)").replace(spacedSign, R"(\1)");
    Bounds bounds;
    for (const QString &word : text.split(' ', Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = comparison.match(word);
        const auto partial = PartialVersion::parse(match.captured(2));
        if (!partial)
            return std::nullopt;
        std::ranges::move(boundsOf(match.captured(1).toStdString(), *partial), std::back_inserter(bounds));
    }
    std::erase_if(bounds,
                  [](const auto &bound) { return bound.relations == ">=" && bound.version == Version(); });
    return bounds;
}

// Numbers come before words, and a longer number is a greater one.
auto rankOf(const std::string &identifier)
{
    const bool isWord = identifier.find_first_not_of("0123456789") != identifier.npos;
    return std::tuple(isWord, isWord ? 0 : identifier.size(), std::string_view(identifier));
}

} // namespace

std::optional<Version> Version::parse(std::string_view text)
{
    const auto partial = PartialVersion::parse(qs(trimmed(text)));
    return partial && partial->known == 3 ? std::optional(partial->least) : std::nullopt;
}

std::strong_ordering Version::operator<=>(const Version &other) const
{
    if (const auto order =
            std::pair(numbers, prerelease.empty()) <=> std::pair(other.numbers, other.prerelease.empty());
        order != 0)
        return order;
    return std::lexicographical_compare_three_way(
        prerelease.begin(), prerelease.end(), other.prerelease.begin(), other.prerelease.end(),
        [](const std::string &left, const std::string &right) { return rankOf(left) <=> rankOf(right); });
}

std::optional<VersionRange> VersionRange::parse(std::string_view text)
{
    if (text.size() > longestRange)
        return std::nullopt;
    VersionRange range;
    for (const QString &alternative : qs(text).split("||")) {
        const auto bounds = parseAlternative(alternative);
        if (!bounds)
            return std::nullopt;
        range.m_alternatives.push_back(*bounds);
    }
    // As in npm, an alternative that admits every release stands for the whole range.
    if (std::ranges::any_of(range.m_alternatives, &Bounds::empty))
        range.m_alternatives.assign(1, Bounds());
    return range;
}

bool VersionRange::admits(const Version &version) const
{
    const auto holds = [&](const Bound &bound) {
        return bound.relations.contains(version < bound.version ? '<' : version == bound.version ? '=' : '>');
    };
    const auto namesIt = [&](const Bound &bound) {
        return !bound.version.prerelease.empty() && bound.version.numbers == version.numbers;
    };
    return std::ranges::any_of(m_alternatives, [&](const Bounds &bounds) {
        return std::ranges::all_of(bounds, holds)
               && (version.prerelease.empty() || std::ranges::any_of(bounds, namesIt));
    });
}

// If there is any such version, the first is at or just after one of the bounds.
bool VersionRange::admitsAny(const Version &least, const Version &end) const
{
    const auto fits = [&](const Version &version) {
        return least <= version && version < end && admits(version);
    };
    const auto fitsNear = [&](const Version &version) {
        Version nextPrerelease = version;
        nextPrerelease.prerelease.emplace_back("0");
        return fits(version) || fits(nextPrerelease) || fits(firstPrereleaseOf(version))
               || fits({version.numbers}) || fits(PartialVersion{version}.after(3));
    };
    return fitsNear(least) || std::ranges::any_of(m_alternatives, [&](const Bounds &bounds) {
               return std::ranges::any_of(bounds, fitsNear, &Bound::version);
           });
}

} // namespace graft
