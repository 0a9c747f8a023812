#include "transcriptitem.h"

#include "button.h"
#include "imageview.h"
#include "layouts.h"
#include "paint.h"

namespace graft {
namespace {

QWidget *makeAttachment(const TranscriptItem::Attachment &attachment)
{
    if (!attachment.image.isEmpty())
        return new ImageView(attachment.image, attachment.name, {200, 140});
    auto *chip = new Button(printable(attachment.name));
    chip->setIcon(themeIcon("file"));
    chip->setToolTip(plainToolTip(attachment.name));
    if (attachment.open)
        QObject::connect(chip, &Button::clicked, chip, attachment.open);
    else
        chip->unsetCursor();
    return chip;
}

QWidget *makeAttachments(const std::vector<TranscriptItem::Attachment> &attachments)
{
    constexpr size_t mostInALine = 3;
    QBoxLayout *lines = column({}, 6, {0, 8, 0, 0});
    QBoxLayout *line = nullptr;
    for (size_t index = 0; index < attachments.size(); ++index) {
        if (index % mostInALine == 0)
            lines->addLayout(line = row({stretch}, 6));
        line->addWidget(makeAttachment(attachments[index]), 0, Qt::AlignBottom);
    }
    return holding(lines);
}

QString describeAttachment(const QString &name, bool isImage)
{
    if (!isImage)
        return Tr::tr("File: %1").arg(name);
    return name.isEmpty() ? Tr::tr("Image") : Tr::tr("Image: %1").arg(name);
}

} // namespace

TranscriptItem TranscriptItem::attachments(std::vector<Attachment> attachments)
{
    QStringList lines;
    for (const Attachment &attachment : attachments)
        lines << describeAttachment(attachment.name, !attachment.image.isEmpty());
    return card(std::bind_front(makeAttachments, std::move(attachments)),
                [lines] { return lines.join('\n'); });
}

TranscriptItem TranscriptItem::image(const QByteArray &bytes, const QString &name)
{
    return card([=] { return holding(row({new ImageView(bytes, name, {480, 320}), stretch})); },
                [name] { return describeAttachment(name, true); });
}

} // namespace graft
