#pragma once

#include "api/attachments.h"
#include "client/currentsession.h"
#include "widgets/attachfetched.h"

class QMimeData;

namespace graft {

/// The uploads or the problem of the Uploader changed.
using UploadsChange = Emit<"ui-attachments/change">;

/// Takes what the user attaches to the host, and then adds it to the draft that it was meant for.
class Uploader
{
public:
    /// `ctx` has injected the Connection.
    Uploader(Context ctx, CurrentSession &current);

    /// A file of this machine.
    void addFile(const QString &path);
    void addImage(const QMimeData &data);
    void addText(const QString &text);
    void addSession(const api::SessionInfo &session);
    void addFetched(const QString &name, const Fetch &fetch);

    /// Those of the open session that are on their way.
    std::vector<api::Upload> uploads() const;
    void cancel(const std::string &uploadId);
    /// Takes an attachment from the draft, and its copy from the host.
    void remove(size_t index);
    /// Why the last things could not be attached.
    const QStringList &problems() const { return m_problems; }

    /// Says whether the draft must wait. If that is for uploads, it is sent once they have all worked.
    bool holdsBack(api::Delivery delivery);

private:
    using Job = std::function<Task<api::ContentBlock>(api::Upload, Stop)>;
    struct Running
    {
        api::Upload upload;
        /// Its end stops the job.
        std::unique_ptr<QObject> lifetime = std::make_unique<QObject>();
    };

    bool hasRoomFor(const QString &name);
    void start(const QString &name, const Job &job);
    /// `open` runs on another thread.
    Task<api::ContentBlock> send(std::function<std::unique_ptr<QIODevice>()> open, bool isImage,
                                 api::Upload upload, Stop stop);
    void finish(const std::string &uploadId);
    void complain(const QString &name, const QString &reason);
    void discard(const api::Upload &upload);

    Context m_ctx;
    CurrentSession &m_current;
    std::list<Running> m_running;
    /// What this draft has had copied, by its path on the host.
    std::map<std::string, api::Upload> m_copies;
    QStringList m_problems;
    std::optional<api::Delivery> m_waitingSend;
};

} // namespace graft
