#include "ui/health/health_page.h"

#include "core/insight/query.h"
#include "ui/data/picture_grid.h"
#include "ui/label/picture_actions.h"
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

HealthPage::HealthPage(Workbench& bench)
    : Page(bench), m_kinds(named("problems", new TextTableModel({tr("Check"), tr("Found")}, this))),
      m_kindTable(named("problemTable", new Table(m_kinds, tr("Checks")))),
      m_pictures(named("findings", new PictureModel(this))),
      m_grid(named("findingGrid", new PictureGrid(*m_pictures))), m_title(heading()), m_help(hintLabel()),
      m_scope(hintLabel()), m_status(named("healthStatus", new Notice(Notice::Tone::Warning))),
      m_study(new QPushButton(tr("Study the pictures"))), m_remedy(named("remedy", new QPushButton)),
      m_dismiss(named("dismiss", new QPushButton(tr("Leave as is")))) {
    new PictureActions(*m_grid, bench.data);
    m_grid->setTileSide(140);
    m_grid->setDragEnabled(false);
    m_dismiss->setToolTip(tr("Takes them off this list and changes nothing else."));
    QWidget* side =
        holder(column({m_kindTable, m_status, m_study,
                       named("toAugment", linkTo(Workbench::Page::Augment, tr("Next: augment")))}));
    side->setFixedWidth(sidePanelWidth);
    QHBoxLayout* footer = row({m_dismiss, m_remedy});
    footer->insertWidget(0, m_scope, 1);
    setParts(
        emptyPage(
            tr("Nothing to check yet"),
            tr("Open a folder of pictures. Wrong labels, duplicates and odd pictures will be listed here."),
            {linkTo(Workbench::Page::Data, tr("Go to Data"))}),
        row({holder(column({m_title, m_help, m_grid, holder(footer)})), side}));

    AssistantState& assistant = bench.assistant;
    connect(&bench.data, &DataState::opened, this, [this] {
        m_userChose = false;
        setHasContent(true);
    });
    connect(&assistant, &AssistantState::healthChanged, this, &HealthPage::showHealth);
    connect(&assistant, &AssistantState::statusChanged, this, &HealthPage::showStatus);
    connect(&bench.training, &TrainingState::configChanged, this, &HealthPage::showStatus);
    connect(m_grid->selectionModel(), &QItemSelectionModel::selectionChanged, this, &HealthPage::showStatus);
    connect(m_kindTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        m_userChose = true;
        showFindings(false);
    });
    connect(m_study, &QPushButton::clicked, &assistant, &AssistantState::start);
    connect(m_remedy, &QPushButton::clicked, this, &HealthPage::applyRemedy);
    connect(m_dismiss, &QPushButton::clicked, this, [this, &bench] {
        m_userChose = true;
        bench.data.apply(edits::dismiss(idsOf(chosenFindings()), bitOf(problem())));
    });
}

void HealthPage::showEvent(QShowEvent* /*event*/) {
    bench().assistant.setHealthWanted(this, true);
    showStatus();
}

void HealthPage::hideEvent(QHideEvent* /*event*/) {
    bench().assistant.setHealthWanted(this, false);
    m_grid->thumbnails().clear();
}

Problem HealthPage::problem() const {
    return problemChoices.at(std::max(0, m_kindTable->currentIndex().row())).value;
}

QList<Finding> HealthPage::chosenFindings() const {
    QList<Finding> findings = bench().assistant.health().findings.value(problem());
    if (const Ids ids = m_grid->selectedIds(); !ids.isEmpty()) {
        const QSet<int> selected(ids.begin(), ids.end());
        findings.removeIf([&](const Finding& finding) {
            return std::ranges::none_of(finding.ids, [&](int id) { return selected.contains(id); });
        });
    }
    return findings;
}

void HealthPage::showHealth() {
    const auto& findings = bench().assistant.health().findings;
    m_kinds->setRows(std::ssize(problemChoices), [findings](int i) {
        const ProblemInfo& info = problemChoices.at(i);
        return QStringList{pupil::tr(info.title),
                           findings.contains(info.value) ? toText(findings[info.value].size()) : "0"};
    });
    if (!m_userChose && m_pictures->rowCount() == 0) {
        const auto* first = std::ranges::find_if(
            problemChoices, [&](const ProblemInfo& info) { return !findings.value(info.value).isEmpty(); });
        m_kindTable->selectRow(first == problemChoices.end() ? 0 : static_cast<int>(first->value));
        m_userChose = false;
    }
    showFindings(true);
}

void HealthPage::showFindings(bool isUpdate) {
    const QList<Finding> findings = bench().assistant.health().findings.value(problem());
    PictureModel::Content content{.dataset = bench().data.dataset()};
    content.rows = select(content.dataset, {.only = idsOf(findings)});
    for (const Finding& finding : findings) {
        for (const int id : finding.ids) {
            content.notes[id] =
                (problem() == Problem::Duplicate && id == finding.ids.first() ? "★ " : "") + finding.note;
        }
    }
    m_pictures->show(content, isUpdate);
    m_title->setText(pupil::tr(infoOf(problem()).title));
    m_help->setText(pupil::tr(infoOf(problem()).help));
    showStatus();
}

void HealthPage::showStatus() {
    if (!isVisible()) {
        return;
    }
    const AssistantState& assistant = bench().assistant;
    const qsizetype all = assistant.health().findings.value(problem()).size();
    const qsizetype chosen = chosenFindings().size();
    const bool canAct = chosen > 0 && assistant.isHealthCurrent() && !bench().data.isSaving();
    const bool isBalanced = problem() == Problem::Imbalance && bench().training.config().balance;
    m_remedy->setText(pupil::tr(infoOf(problem()).remedy) +
                      (problem() == Problem::Imbalance ? QString() : fill(" (%1)", chosen)));
    m_remedy->setEnabled(canAct && !isBalanced);
    m_dismiss->setEnabled(canAct);
    if (!assistant.isHealthCurrent()) {
        m_scope->setText(tr("Checking…"));
    } else if (all == 0 && assistant.unstudied() > 0) {
        m_scope->setText(tr("Nothing was found so far, but not every picture has been checked."));
    } else if (all == 0 || isBalanced) {
        m_scope->setText(all == 0
                             ? tr("Nothing of this kind was found.")
                             : tr("Training will balance the classes. The switch is among its settings."));
    } else {
        m_scope->setText(chosen == all ? tr("The buttons act on all of these, or on those that you select.")
                                       : tr("The buttons act on the selection."));
    }
    const QString unstudied = fill(tr("Pictures not yet checked for wrong labels, outliers and blur, because "
                                      "the assistant has not studied them: %1."),
                                   assistant.unstudied());
    m_status->say(assistant.unstudied() > 0 ? (unstudied + u'\n' + assistant.problem()).trimmed()
                                            : QString());
    m_study->setVisible(assistant.isStopped() && assistant.unstudied() > 0);
}

void HealthPage::applyRemedy() {
    m_userChose = true;
    if (problem() == Problem::Imbalance) {
        bench().training.edit([](TrainingConfig& config) { config.balance = true; });
    } else {
        bench().data.apply(remedyFor(problem(), chosenFindings()));
    }
}

} // namespace pupil::ui
