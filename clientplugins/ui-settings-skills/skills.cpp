#include "api/skills.h"

#include "client/currentsession.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/pager.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"
#include "widgets/switch.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

class SkillsPage : public QWidget
{
public:
    SkillsPage(Context ctx, const CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        auto *again = new Button(Tr::tr("Look again"), Button::Flat);
        connect(again, &Button::clicked, this, &SkillsPage::load);
        setLayout(column(
            {row({{sectionHeading(
                       Tr::tr("Skills"),
                       Tr::tr(
                           "Instructions that the agent reads when a task calls for them. These are the ones that it has in the open folder.")),
                   1},
                  again}),
             m_failure, m_pages, m_list, m_skippedPages, stretch}));
        m_list->addWidget(paragraph(Tr::tr("Loading…")));
    }

protected:
    void showEvent(QShowEvent *) override { load(); }

private:
    void load()
    {
        callFor<api::ListSkills>(m_ctx, this, {m_current.folder()},
                                 std::bind_front(&SkillsPage::present, this),
                                 [this](const std::string &message) {
                                     clearLayout(m_list);
                                     showText(m_failure, sentenceOf(message));
                                 });
    }

    void present(const api::SkillList &list)
    {
        m_failure->hide();
        clearLayout(m_list);
        std::map<std::string, std::pair<const api::SkillInfo *, bool>> lines;
        for (const api::SkillInfo &skill : list.skills)
            lines[skill.name] = {&skill, true};
        for (const api::SkillInfo &skill : list.disabled)
            lines[skill.name] = {&skill, false};
        auto *skills = new Card;
        for (const auto &[name, line] : m_pages->pageOf(lines))
            addCardLine(skills, lineFor(*line.first, line.second));
        if (lines.empty())
            addCardLine(
                skills,
                column({paragraph(Tr::tr(
                    "There is none yet. A skill is a folder with a SKILL.md, in .agents/skills of a project or of your home."))}));
        m_list->addWidget(skills);
        const auto skippedPage = m_skippedPages->pageOf(list.skipped);
        if (list.skipped.empty())
            return;

        auto *skipped = new Card;
        for (const auto &[source, reason] : skippedPage)
            addCardLine(
                skipped,
                row({{column({paragraph(printable(sentenceOf(reason)), Label::Body), sourceLabel(source)}, 2),
                      1},
                     viewButton(source, source)}));
        m_list->addSpacing(16);
        m_list->addLayout(sectionHeading(Tr::tr("Skipped")));
        m_list->addWidget(skipped);
    }

    QLayout *lineFor(const api::SkillInfo &skill, bool isOn)
    {
        constexpr size_t longest = 400;
        auto *toggle = new Switch(Tr::tr("Use %1").arg(qs(skill.name)), isOn);
        connect(toggle, &Switch::clicked, this, [this, toggle, name = skill.name](bool isWanted) {
            callFor<api::SwitchSkill>(m_ctx, toggle, {name, isWanted}, {},
                                      [this, toggle, isWanted](const std::string &message) {
                                          toggle->setChecked(!isWanted);
                                          showText(m_failure, sentenceOf(message));
                                      });
        });
        QLayout *words =
            column({new Label(printable(qs(skill.name)), Label::Strong),
                    paragraph(printable(qs(firstBytes(skill.description, longest))), Label::Body),
                    sourceLabel(skill.source)},
                   2);
        return row({{words, 1}, viewButton(skill.name, skill.source), toggle});
    }

    static Label *sourceLabel(const std::string &source)
    {
        auto *label = new Label(printable(qs(source)), Label::Small);
        label->setElideMode(Qt::ElideMiddle);
        return label;
    }

    Button *viewButton(const std::string &name, const std::string &source)
    {
        auto *view = new Button(Tr::tr("View"), Button::Flat);
        view->setAccessibleName(Tr::tr("View %1").arg(qs(name)));
        // A plugin's skill may have no file.
        if (!source.starts_with('/'))
            view->hide();
        connect(view, &Button::clicked, this, [this, source] { m_ctx.emit<OpenFile>(FileLocation{source}); });
        return view;
    }

    Context m_ctx;
    const CurrentSession &m_current;
    Label *m_failure = paragraph({}, Label::Failure);
    Pager *m_pages = new Pager([this] { load(); });
    Pager *m_skippedPages = new Pager([this] { load(); });
    QBoxLayout *m_list = column({});
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    const auto make = [ctx, &current] { return scrollingPage(column({new SkillsPage(ctx, current)})); };
    slots.fill<slot::SettingsSection>(ctx, "skills", {Tr::tr("Skills"), make}, 30);
    slots.fill<slot::Actions>(ctx, "settings-skills",
                              {Tr::tr("Manage skills"), {}, [ctx] { ctx.emit<OpenSettings>("skills"); }});
}

GRAFT_PLUGIN("ui-settings-skills", apply)

} // namespace
} // namespace graft
