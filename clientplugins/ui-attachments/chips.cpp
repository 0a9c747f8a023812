#include "chips.h"

#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/composerslots.h"
#include "widgets/decodeimage.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

#include <QPainterPath>

namespace graft {
namespace {

constexpr int chipsInRow = 4;
constexpr int widestChip = 220;
constexpr int thumbnailSide = 36;

QImage thumbnailOf(const std::string &base64, int side, const Stop &stop)
{
    const QImage image =
        decodeImage(QByteArray::fromBase64(QByteArray::fromStdString(base64)), {1024, 1024}, stop);
    if (image.isNull())
        return {};
    const int square = std::min(image.width(), image.height());
    return image.copy((image.width() - square) / 2, (image.height() - square) / 2, square, square)
        .scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

class Thumbnail : public QWidget
{
public:
    Thumbnail() { setFixedSize(thumbnailSide, thumbnailSide); }

    void load(const Context &ctx, std::string base64)
    {
        spawnFor(
            ctx, this, "making a thumbnail",
            [this, base64 = std::move(base64)](Stop stop) -> Task<> {
                const int side = qCeil(thumbnailSide * qApp->devicePixelRatio());
                const QImage image = co_await offThread([&] { return thumbnailOf(base64, side, stop); });
                throwIfStopped(stop);
                m_image = image;
                update();
            },
            logWarning);
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        paintBox(painter, rect(), controlRadius, Ink::Raised);
        if (m_image.isNull())
            return themeIcon("file").paint(&painter, rect().adjusted(10, 10, -10, -10));
        QPainterPath outline;
        outline.addRoundedRect(rect(), controlRadius, controlRadius);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter.setClipPath(outline);
        painter.drawImage(rect(), m_image);
    }

private:
    QImage m_image;
};

class Chips : public QWidget
{
public:
    Chips(const Context &ctx, Uploader &uploader, CurrentSession &current, const ModelList &models)
        : m_ctx(ctx)
        , m_uploader(uploader)
        , m_current(current)
        , m_models(models)
    {
        setAccessibleName(Tr::tr("Attachments"));
        setLayout(column({m_rows, m_problems, m_blindness}, 6, {0, 0, 0, 8}));
        m_blindness->setInk(Ink::Warning);
        listen<UploadsChange>(ctx, this, [this] { refresh(); });
        connect(&current, &CurrentSession::attachmentsChanged, this, &Chips::refresh);
        connect(&current, &CurrentSession::changed, this, &Chips::checkVision);
        connect(&models, &ModelList::changed, this, &Chips::checkVision);
    }

    void refresh()
    {
        clearLayout(m_rows);
        m_count = 0;
        for (const api::ContentBlock &block : m_current.attachments())
            addAttachment(block, size_t(m_count));
        for (const api::Upload &upload : m_uploader.uploads())
            addChip(qs(upload.name), Tr::tr("Attaching…"), [this, id = upload.id] { m_uploader.cancel(id); });
        showText(m_problems, m_uploader.problems().join('\n'));
        checkVision();
        setHidden(m_count == 0 && m_uploader.problems().isEmpty());
    }

private:
    void addAttachment(const api::ContentBlock &block, size_t index)
    {
        const auto remove = [this, index] { m_uploader.remove(index); };
        const auto size = [](size_t bytes) { return QLocale().formattedDataSize(qint64(bytes), 0); };
        if (const auto *image = std::get_if<api::ImageBlock>(&block))
            addChip(Tr::tr("Image"), size(image->data.size() / 4 * 3), remove)->load(m_ctx, image->data);
        else if (const auto path = api::attachedFileIn(block))
            addChip(baseName(*path), path->starts_with('/') ? Tr::tr("A copy") : Tr::tr("In the workspace"),
                    remove);
        else if (const auto *text = std::get_if<api::TextBlock>(&block))
            addChip(qs(api::attachedTextIn(block).value_or(fill(Tr::tr("Pasted text")))),
                    size(text->text.size()), remove);
        else
            addChip(Tr::tr("Attachment"), {}, remove);
    }

    Thumbnail *addChip(const QString &name, const QString &detail, const std::function<void()> &remove)
    {
        auto *thumbnail = new Thumbnail;
        auto *title = new Label(printable(name));
        title->setElideMode(Qt::ElideMiddle);
        auto *close = new Button({}, Button::Flat);
        close->setIcon(themeIcon("close"));
        close->setAccessibleName(Tr::tr("Remove %1").arg(name));
        close->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        connect(close, &Button::clicked, this, [this, remove] {
            remove();
            m_ctx.emit<FocusComposer>();
        });
        auto *chip = new Card;
        chip->setMaximumWidth(widestChip);
        chip->body()->addLayout(row(
            {thumbnail, {column({title, new Label(detail, Label::Small)}, 0), 1}, close}, 6, {3, 3, 3, 3}));
        if (m_count++ % chipsInRow == 0)
            m_rows->addLayout(m_lastRow = row({stretch}, 6));
        m_lastRow->insertWidget(m_lastRow->count() - 1, chip);
        return thumbnail;
    }

    void checkVision()
    {
        const bool hasImages = !api::blocksOf<api::ImageBlock>(m_current.attachments()).empty();
        const auto chosen =
            hasImages ? m_models.orDefault(m_current.setting<api::ModelSelection>()) : std::nullopt;
        const api::ModelInfo *info = chosen ? m_models.model(*chosen) : nullptr;
        showText(m_blindness,
                 info && !info->takesImages
                     ? Tr::tr("%1 cannot see images, and would get only your words. Choose a model that can.")
                           .arg(qs(m_models.nameOf(*chosen)))
                     : QString());
    }

    Context m_ctx;
    Uploader &m_uploader;
    CurrentSession &m_current;
    const ModelList &m_models;
    QBoxLayout *m_rows = column({}, 6);
    QBoxLayout *m_lastRow = nullptr;
    int m_count = 0;
    Label *m_problems = paragraph({}, Label::Failure);
    Label *m_blindness = paragraph();
};

} // namespace

QWidget *makeChips(const Context &ctx, Uploader &uploader, CurrentSession &current, const ModelList &models)
{
    auto *chips = new Chips(ctx, uploader, current, models);
    QWidget *holder = holding(column({chips}));
    chips->refresh();
    return holder;
}

} // namespace graft
