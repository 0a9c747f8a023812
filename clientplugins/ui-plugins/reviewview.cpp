#include "reviewview.h"

#include "widgets/boundedscroll.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"

namespace graft {

void addSections(QBoxLayout *layout, const std::vector<api::ReviewSection> &sections)
{
    for (const api::ReviewSection &section : sections) {
        Label *title = paragraph(section.title, Label::Strong);
        QBoxLayout *part = column({title}, 2);
        if (section.isWarning)
            title->setInk(Ink::Warning);
        for (const std::string &line : section.lines)
            part->addWidget(paragraph(printable(qs(line)), section.isWarning ? Label::Body : Label::Muted));
        layout->addLayout(part);
    }
}

Dialog *askAboutPackage(const Context &ctx, const api::InstallProgress &question,
                        std::function<void()> accepted)
{
    const api::PackageReview review = question.review.value_or(api::PackageReview());
    const std::string before = question.replaces.value_or("");
    const bool isOtherVersion = !before.empty() && before != review.version;
    const QString title = isOtherVersion           ? Tr::tr("Update %1 from %3 to %2?")
                          : review.version.empty() ? Tr::tr("Install %1?")
                                                   : Tr::tr("Install %1 %2?");
    auto *dialog =
        new Dialog(ctx, qs(fill(title, review.name, review.version, before)), qs(review.description), 560);
    const std::vector<api::ReviewSection> sections = api::describeQuestion(question);
    QBoxLayout *content = column({}, 12);
    addSections(content, sections);
    addSections(content, {{Tr::tr("From"), {review.source}}});
    content->addStretch();
    auto *scroll = new BoundedScroll(holding(content));
    scroll->setAccessibleName(Tr::tr("What the plugin brings"));
    scroll->setFocusPolicy(Qt::TabFocus);
    dialog->content()->addWidget(scroll);
    const bool hasWarning = std::ranges::any_of(sections, &api::ReviewSection::isWarning);
    dialog->addAnswer(hasWarning ? Tr::tr("Install anyway") : Tr::tr("Install plugin"),
                      hasWarning ? Button::Normal : Button::Primary, std::move(accepted));
    return dialog;
}

} // namespace graft
