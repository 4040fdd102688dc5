#include "ui/pages/data/health_page.h"

#include "core/quality/query.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/data/viewer.h"
#include "ui/pages/label/image_actions.h"
#include "ui/widgets/fold_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

Ids idsOf(const QList<Finding>& findings) {
    Ids ids;
    for (const Finding& finding : findings) {
        ids += finding.ids;
    }
    return ids;
}

} // namespace

HealthPage::HealthPage(ProjectState& project, DataState& state, AssistantState& assistant)
    : m_project(project), m_data(state), m_assistant(assistant),
      m_kinds(named("problems", new TextTableModel({tr("Check"), tr("Found")}, this))),
      m_kindTable(named("problemTable", new Table(m_kinds, tr("Checks")))),
      m_images(named("findings", new ImageListModel(this))),
      m_grid(named("findingGrid", new ImageGrid(*m_images))), m_title(heading()), m_help(hintLabel()),
      m_scope(hintLabel()), m_status(named("healthStatus", new Notice(Notice::Tone::Warning))),
      m_embed(new QPushButton(tr("Compute embeddings"))), m_remedy(named("remedy", new QPushButton)),
      m_dismiss(named("dismiss", new QPushButton(tr("Leave as is")))) {
    new ImageActions(*m_grid, m_data);
    m_grid->setTileSide(150);
    m_grid->setDragEnabled(false);
    m_dismiss->setToolTip(tr("Takes them off this list and changes nothing else."));
    auto* side = new FoldPanel(
        tr("Checks"), holder(column({m_kindTable, m_status, m_embed,
                                     named("toAugment", linkTo(Step::Augment, tr("Next: augment")))})));
    QBoxLayout* footer = stretching(0, row({m_scope, m_dismiss, m_remedy}));
    setParts(
        emptyPage(tr("Nothing to check yet"),
                  tr("Open a folder of images. Label errors, duplicates and outliers will be listed here."),
                  {linkTo(Step::Data, tr("Go to Data"))}),
        row({holder(column({m_title, m_help, new Gallery(*m_grid, m_grid), holder(footer)})), side}));

    connect(&m_data, &DataState::opened, this, [this] {
        m_userChose = false;
        setHasContent(true);
    });
    connect(&assistant, &AssistantState::healthChanged, this, &HealthPage::showHealth);
    connect(&assistant, &AssistantState::statusChanged, this, &HealthPage::showStatus);
    connect(&project, &ProjectState::settingsChanged, this, &HealthPage::showStatus);
    connect(&assistant.scorer(), &JobRunner::stateChanged, this, &HealthPage::showStatus);
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, this, &HealthPage::showStatus);
    connect(m_kindTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        m_userChose = true;
        showFindings(false);
    });
    connect(m_embed, &QPushButton::clicked, &assistant, &AssistantState::start);
    connect(m_remedy, &QPushButton::clicked, this, &HealthPage::applyRemedy);
    connect(m_dismiss, &QPushButton::clicked, this, [this] {
        m_userChose = true;
        m_data.apply(edits::dismiss(idsOf(chosenFindings()), bitOf(problem())));
    });
}

void HealthPage::showEvent(QShowEvent* /*event*/) {
    m_assistant.setHealthWanted(this, true);
    showStatus();
}

void HealthPage::hideEvent(QHideEvent* /*event*/) {
    m_assistant.setHealthWanted(this, false);
    m_grid->thumbnails().clear();
}

Problem HealthPage::problem() const {
    return problemChoices.at(std::max(0, m_kindTable->currentIndex().row())).value;
}

QList<Finding> HealthPage::chosenFindings() const {
    QList<Finding> findings = m_assistant.health().findings.value(problem());
    if (const Ids ids = m_grid->selectedIds(); !ids.isEmpty()) {
        const QSet<int> selected(ids.begin(), ids.end());
        findings.removeIf([&](const Finding& finding) {
            return std::ranges::none_of(finding.ids, [&](int id) { return selected.contains(id); });
        });
    }
    return findings;
}

void HealthPage::showHealth() {
    const auto& findings = m_assistant.health().findings;
    m_kinds->setRows(std::ssize(problemChoices), [findings, isPartial = m_assistant.unembedded() > 0](int i) {
        const ProblemInfo& info = problemChoices.at(i);
        const qsizetype count = findings.value(info.value).size();
        const bool isOpen =
            count == 0 && isPartial &&
            QList{Problem::WrongLabel, Problem::Outlier, Problem::Blurry}.contains(info.value);
        return QStringList{pupil::tr(info.title), isOpen ? tr("not yet") : toText(count)};
    });
    if (!m_userChose && m_images->rowCount() == 0) {
        const std::span<const ProblemInfo> kinds(problemChoices);
        const auto first = std::ranges::find_if(
            kinds, [&](const ProblemInfo& info) { return !findings.value(info.value).isEmpty(); });
        m_kindTable->selectRow(first == kinds.end() ? 0 : static_cast<int>(first->value));
        m_userChose = false;
    }
    showFindings(true);
}

void HealthPage::showFindings(bool isUpdate) {
    const QList<Finding> findings = m_assistant.health().findings.value(problem());
    ImageListModel::Content content{.dataset = m_data.dataset()};
    content.rows = select(content.dataset, {.only = idsOf(findings)});
    for (const Finding& finding : findings) {
        for (const int id : finding.ids) {
            content.notes[id] =
                (problem() == Problem::Duplicate && id == finding.ids.first() ? "★ " : "") + finding.note;
        }
    }
    m_images->show(content, isUpdate);
    m_title->setText(pupil::tr(infoOf(problem()).title));
    m_help->setText(pupil::tr(infoOf(problem()).help));
    showStatus();
}

void HealthPage::showStatus() {
    if (!isVisible()) {
        return;
    }
    const qsizetype all = m_assistant.health().findings.value(problem()).size();
    const qsizetype chosen = chosenFindings().size();
    const bool canAct = chosen > 0 && m_assistant.isHealthCurrent() && !m_data.isSaving();
    const bool isBalanced = problem() == Problem::Imbalance && m_project.settings().added["balance"].toBool();
    m_remedy->setText(pupil::tr(infoOf(problem()).remedy) +
                      (problem() == Problem::Imbalance ? QString() : fill(" (%1)", chosen)));
    m_remedy->setEnabled(canAct && !isBalanced);
    m_dismiss->setEnabled(canAct);
    if (!m_assistant.isHealthCurrent()) {
        m_scope->setText(tr("Checking…"));
    } else if (problem() == Problem::WrongLabel && m_assistant.scorer().isRunning()) {
        m_scope->setText(tr("This is a first look. Stronger models are now checking the labels…"));
    } else if (all == 0 && m_assistant.unembedded() > 0) {
        m_scope->setText(tr("Nothing was found so far, but not every image has been checked."));
    } else if (all == 0 || isBalanced) {
        m_scope->setText(all == 0
                             ? tr("Nothing of this kind was found.")
                             : tr("Training will balance the classes. The switch is among its settings."));
    } else {
        m_scope->setText(chosen == all ? tr("The buttons act on all of these, or on those that you select.")
                                       : tr("The buttons act on the selection."));
    }
    const QString unchecked = fill(tr("Images not yet checked for label errors, outliers and blur, because "
                                      "they have no embeddings yet: %1."),
                                   m_assistant.unembedded());
    m_status->say(m_assistant.unembedded() > 0 ? (unchecked + u'\n' + m_assistant.problem()).trimmed()
                                               : QString());
    m_embed->setVisible(m_assistant.isStopped() && m_assistant.unembedded() > 0);
}

void HealthPage::applyRemedy() {
    m_userChose = true;
    if (problem() == Problem::Imbalance) {
        m_project.setSettings(withJson(m_project.settings(), {{"balance", true}}));
    } else {
        m_data.apply(remedyFor(problem(), chosenFindings()));
    }
}

} // namespace pupil::ui
