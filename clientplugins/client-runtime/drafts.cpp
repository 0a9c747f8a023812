#include "drafts.h"

#include "client/savedstate.h"
#include "loader/problems.h"

#include <ranges>

namespace graft {
namespace {

constexpr Milliseconds savingDelay(300);
constexpr Milliseconds savingRetryDelay(2000);
constexpr size_t maxDraftFileBytes = size_t(1) << 30;

// The file itself is replaced at each save, which would shed a lock.
Path lockOf(Path file)
{
    return file.replace_extension("lock");
}

void removeWithLock(const Path &file)
{
    std::error_code ignored;
    remove(file, ignored);
    remove(lockOf(file), ignored);
}

// A prompt that the host has not taken counts as a draft.
std::map<std::string, CurrentSession::Local> unsentIn(const CurrentSession::Memory &memory)
{
    std::map<std::string, CurrentSession::Local> drafts = memory.sessions;
    for (const auto &one : std::views::reverse(memory.outbox)) {
        if (!one.isSaved && !one.params.message.id.empty())
            drafts.at(one.params.sessionId).takeBack(one.params.message);
    }
    std::erase_if(drafts, [](const auto &one) { return !one.second.hasDraft(); });
    for (auto &[id, session] : drafts)
        session.chosen.clear();
    return drafts;
}

} // namespace

DraftFile::DraftFile(Path home, Json &name)
    : m_home(std::move(home))
{
    if (!name.is_string())
        name = api::newId() + ".json";
    m_file = m_home / "drafts" / name.get<std::string>();
    if (std::error_code ignored; exists(m_file, ignored))
        m_lock = tryLockFile(lockOf(m_file));
}

void DraftFile::adoptInto(CurrentSession::Memory &memory)
{
    std::error_code ignored;
    // An earlier version kept one file for all windows.
    std::vector<Path> files{m_home / "drafts.json"};
    for (const auto &entry : std::filesystem::directory_iterator(m_file.parent_path(), ignored)) {
        if (entry.path().extension() == ".json" && entry.path() != m_file)
            files.push_back(entry.path());
    }
    for (const Path &file : files) {
        try {
            if (exists(file, ignored))
                adopt(file, memory);
        } catch (const Error &error) {
            logWarning(fill("%1: %2", file, error.what()));
        }
    }
    m_isStale = !m_adopted.empty();
}

void DraftFile::adopt(const Path &file, CurrentSession::Memory &memory)
{
    Descriptor lock = tryLockFile(lockOf(file));
    if (!lock)
        return;
    for (auto &[id, left] :
         fromJson<Drafts>(parseJson(readTextFile(file, maxDraftFileBytes).value_or("{}")))) {
        const auto [place, isFirst] = memory.sessions.try_emplace(id, left);
        CurrentSession::Local &session = place->second;
        if (isFirst || toJson(session) == toJson(left))
            continue;
        // Two windows had words for one session.
        session.draft += (session.draft.empty() || left.draft.empty() ? "" : "\n\n") + left.draft;
        std::ranges::move(left.attachments, std::back_inserter(session.attachments));
    }
    m_adopted.emplace(file, std::move(lock));
}

void DraftFile::keep(const Context &ctx, const CurrentSession &session)
{
    ctx.connect(&session, &CurrentSession::draftEdited, [this] {
        m_isStale = true;
        m_edited.notifyAll();
    });
    ctx.on<CollectProblems>([this](std::vector<std::string> *problems) {
        if (!m_problem.empty())
            problems->push_back(m_problem);
    });
    ctx.spawn("saving drafts", std::bind_front(&DraftFile::saveChanges, this, ctx, &session));
    ctx.defer("drafts", [this, &session] { save(unsentIn(session.memory())); });
}

Task<> DraftFile::saveChanges(Context ctx, const CurrentSession *session, Stop stop)
{
    while (true) {
        while (!m_isStale)
            co_await m_edited.wait(stop);
        co_await sleep(m_problem.empty() ? savingDelay : savingRetryDelay, stop);
        m_isStale = false;
        std::string problem;
        try {
            co_await offThread([this, drafts = unsentIn(session->memory())] { save(drafts); });
        } catch (const Error &error) {
            m_isStale = true;
            problem = fill(
                Tr::tr(
                    "Your unsent words cannot be saved: %1. Graft keeps trying; copy them before you quit."),
                error.what());
        }
        if (std::exchange(m_problem, problem) != problem)
            ctx.emit<LoaderChange>();
    }
}

void DraftFile::save(const Drafts &drafts)
{
    if (!drafts.empty()) {
        std::error_code reportedBelow;
        create_directories(m_file.parent_path(), reportedBelow);
        if (!m_lock)
            m_lock = tryLockFile(lockOf(m_file));
        saveState(m_file, toJson(drafts));
    } else if (m_lock) {
        removeWithLock(m_file);
        m_lock = Descriptor();
    }
    for (const auto &[file, lock] : std::exchange(m_adopted, {}))
        removeWithLock(file);
}

} // namespace graft
