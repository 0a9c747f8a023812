#include "toast.h"

#include "announce.h"
#include "client/wording.h"
#include "frameslots.h"
#include "layouts.h"
#include "overlay.h"

namespace graft {
namespace {

constexpr Milliseconds toastLife(8000);
constexpr char toastName[] = "graft.toast";

class ToastCard : public Card
{
public:
    explicit ToastCard(const Toast &toast)
        : Card(&mainWindow())
    {
        setObjectName(toastName);
        setAccessibleName(toast.text);
        setBorder(toast.isFailure ? Ink::Error : Ink::Muted);
        Label *text = paragraph({}, Label::Body);
        QBoxLayout *line = row({{text, 1}}, 4, {14, 6, 6, 6});
        if (toast.act) {
            auto *button = new Button(toast.action);
            connect(button, &Button::clicked, this, [this, act = toast.act] {
                close();
                act();
            });
            line->addWidget(button);
        }
        line->addWidget(slot::iconButtonFor({Tr::tr("Dismiss"), {}, [this] { close(); }}, "close"));
        body()->addLayout(line);
        showText(text, toast.text);

        setAttribute(Qt::WA_DeleteOnClose);
        if (!toast.isFailure)
            QTimer::singleShot(toastLife, this, &QWidget::close);
        parentWidget()->installEventFilter(this);
        place();
        show();
        announce(this, toast.text);
    }

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() == QEvent::Resize)
            place();
        return false;
    }

private:
    void place()
    {
        const int width = std::min(460, parentWidget()->width() - 48);
        setGeometry((parentWidget()->width() - width) / 2, TabStrip::headerHeight + 12, width,
                    heightForWidth(width));
    }
};

} // namespace

void showToast(const Context &ctx, const Toast &toast)
{
    for (QWidget *earlier : mainWindow().findChildren<QWidget *>(toastName, Qt::FindDirectChildrenOnly))
        earlier->close();
    giveTo(ctx, new ToastCard(toast));
}

std::function<void(const std::string &)> toastFailure(const Context &ctx, const QString &pattern)
{
    return [ctx, pattern](const std::string &cause) {
        showToast(ctx, {.text = sentenceOf(fill(pattern, cause)), .isFailure = true});
    };
}

} // namespace graft
