#include "pathindex.h"

#include <queue>
#include <span>
#include <unordered_set>

namespace graft {
namespace {

constexpr size_t absent = std::string_view::npos;

/// From best to worst. Any match of one kind beats every match of the next.
enum class Match { Name, Stem, NameStart, NameWord, InName, InPath, Scattered };
constexpr int costOfKind = 1 << 16;
constexpr int costOfLevel = 16;
constexpr int costOfHiding = 8 * costOfLevel;
constexpr int costOfJumpToWord = 2 * costOfLevel;
constexpr int costOfJump = 8 * costOfLevel;

void appendFolded(std::string &folded, std::string_view text)
{
    const size_t start = folded.size();
    folded += text;
    char seen = 0;
    for (char &byte : std::span(folded).subspan(start)) {
        seen = char(seen | byte);
        byte = byte >= 'A' && byte <= 'Z' ? char(byte - 'A' + 'a') : byte;
    }
    if (seen & 0x80)
        folded.replace(start, absent,
                       qs(text).normalized(QString::NormalizationForm_C).toCaseFolded().toStdString());
}

uint64_t bytesIn(std::string_view text)
{
    uint64_t bits = 0;
    for (const unsigned char byte : text)
        bits |= uint64_t(1) << (byte < 0x60 ? byte % 32 : 32 + byte % 32);
    return bits;
}

/// A folded path, with the same path as written where the two have the same offsets.
struct Candidate
{
    bool beginsWord(size_t at) const
    {
        if (at == 0)
            return true;
        const char before = written[at - 1];
        return before == '/' || before == '.' || before == '_' || before == '-' || before == ' '
               || (written[at] != folded[at] && before == folded[at - 1]);
    }

    std::string_view folded;
    std::string_view written;
    size_t nameAt;
};

class Query
{
public:
    explicit Query(std::string_view text)
    {
        appendFolded(m_text, text.substr(text.starts_with("./") ? 2 : 0));
        for (std::string_view rest = m_text; !rest.empty();) {
            const size_t size = std::clamp<size_t>(std::countl_one(uint8_t(rest.front())), 1, rest.size());
            if (rest.front() != ' ')
                m_characters.push_back(rest.substr(0, size));
            rest.remove_prefix(size);
        }
        for (const std::string_view character : m_characters)
            bytes |= bytesIn(character);
    }
    Q_DISABLE_COPY_MOVE(Query)

    /// Nothing if it does not match, or cannot cost less than `worst`.
    std::optional<int> costOf(const Candidate &path, int worst) const
    {
        for (size_t at = path.folded.find(m_text, path.nameAt); at != absent;) {
            const size_t end = at + m_text.size();
            if (at == path.nameAt && end == path.folded.size())
                return cost(Match::Name);
            if (at == path.nameAt)
                return cost(path.folded[end] == '.' && end > at ? Match::Stem : Match::NameStart);
            if (path.beginsWord(at))
                return cost(Match::NameWord);
            if (at = path.folded.find(m_text, at + 1); at == absent)
                return cost(Match::InName);
        }
        if (worst <= cost(Match::InPath))
            return std::nullopt;
        if (const size_t at = path.folded.find(m_text); at != absent)
            return cost(Match::InPath) + (at == 0 ? 0 : path.beginsWord(at) ? costOfJump : 2 * costOfJump);
        if (worst <= cost(Match::Scattered))
            return std::nullopt;
        const std::optional<int> inName = scattered(path, path.nameAt);
        return inName ? inName : scattered(path, 0).transform([](int sum) { return sum + costOfJump; });
    }

    uint64_t bytes = 0;

private:
    static constexpr int cost(Match match) { return int(match) * costOfKind; }

    // Each character is taken where it continues a run, or else at the start of a word if the rest still fits
    // after that.
    std::optional<int> scattered(const Candidate &path, size_t from) const
    {
        m_lastPlaces.resize(m_characters.size());
        for (size_t index = m_characters.size(), end = path.folded.size(); index-- > 0;) {
            end = lastPlaceOf(m_characters[index], path.folded.substr(0, end), from);
            if (end == absent)
                return std::nullopt;
            m_lastPlaces[index] = end;
        }
        int sum = cost(Match::Scattered);
        for (size_t index = 0, next = from; index < m_characters.size(); ++index) {
            const std::string_view character = m_characters[index];
            const size_t first = path.folded.find(character, next);
            size_t at = first;
            if (at != next) {
                while (at <= m_lastPlaces[index] && !path.beginsWord(at))
                    at = path.folded.find(character, at + 1);
                sum += at <= m_lastPlaces[index] ? costOfJumpToWord : costOfJump;
            }
            next = (at <= m_lastPlaces[index] ? at : first) + character.size();
        }
        return sum;
    }

    static size_t lastPlaceOf(std::string_view character, std::string_view text, size_t from)
    {
        if (character.size() > 1) {
            const size_t at = text.rfind(character);
            return at >= from ? at : absent;
        }
        const void *found = ::memrchr(text.data() + from, character.front(), text.size() - from);
        return found ? size_t(static_cast<const char *>(found) - text.data()) : absent;
    }

    std::string m_text;
    std::vector<std::string_view> m_characters;
    mutable std::vector<size_t> m_lastPlaces;
};

} // namespace

PathIndex::PathIndex(const std::vector<std::string_view> &files, bool isCut)
    : m_isCut(isCut)
{
    std::unordered_set<std::string_view> folders;
    for (const std::string_view file : files) {
        add(file, false);
        for (size_t end = file.rfind('/'); end != absent && folders.insert(file.substr(0, end)).second;
             end = file.rfind('/', end - 1))
            add(file.substr(0, end), true);
    }
}

void PathIndex::add(std::string_view path, bool isFolder)
{
    const size_t foldedStart = m_folded.size();
    appendFolded(m_folded, path);
    const std::string_view folded = std::string_view(m_folded).substr(foldedStart);
    const size_t nameAt = folded.rfind('/') + 1;
    const bool isHidden = folded.starts_with('.') || folded.contains("/.");
    const size_t burden = size_t(std::ranges::count(folded, '/')) * costOfLevel
                          + (isHidden ? costOfHiding : 0) + std::min<size_t>(folded.size() - nameAt, 60) / 4;
    m_entries.push_back({bytesIn(folded), uint32_t(m_paths.size()), uint32_t(foldedStart),
                         uint16_t(path.size()), uint16_t(folded.size()), uint16_t(nameAt), uint16_t(burden),
                         isFolder});
    m_paths += path;
}

api::FileList PathIndex::find(const api::FindFilesParams &params) const
{
    const Query query(params.query);
    // The worst is on top. Equal costs go by path, so that the order of listing does not matter.
    std::priority_queue<std::tuple<int, std::string_view, bool>> best;
    int worst = params.limit > 0 ? INT_MAX : 0;
    for (const Entry &entry : m_entries) {
        if ((query.bytes & ~entry.bytes) != 0 || (entry.isFolder && !params.withFolders))
            continue;
        const std::string_view path(m_paths.data() + entry.start, entry.size);
        const std::string_view folded(m_folded.data() + entry.foldedStart, entry.foldedSize);
        const auto cost =
            query.costOf({folded, entry.size == entry.foldedSize ? path : folded, entry.nameAt}, worst);
        if (!cost || *cost + entry.burden >= worst)
            continue;
        best.emplace(*cost + entry.burden, path, entry.isFolder);
        if (best.size() > params.limit)
            best.pop();
        if (best.size() == params.limit)
            worst = std::get<int>(best.top()) + 1;
    }
    api::FileList found{std::vector<api::FileEntry>(best.size()), m_isCut};
    for (size_t place = best.size(); place-- > 0; best.pop())
        found.entries[place] = {std::string(std::get<std::string_view>(best.top())),
                                std::get<bool>(best.top())};
    return found;
}

} // namespace graft
