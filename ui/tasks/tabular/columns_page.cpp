#include "ui/tasks/tabular/columns_page.h"

#include "core/task/registry.h"
#include "core/task/table_task.h"
#include "ui/app/state/project_state.h"
#include "ui/tasks/registry.h"
#include "ui/tasks/tabular/task_ui.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QSpinBox>

namespace pupil::ui {
namespace {

QStringList columnCells(const Sheet& sheet, const TableChoices& choices, int column) {
    const QString& name = sheet.names[column];
    const Survey& survey = sheet.surveys[column];
    const ColumnKind kind = choices.kinds[name];
    const QString kindTitle = titleOf(columnKindChoices, kind);
    const int missing = missingAs(kind, survey);
    return {name, name == choices.target ? fill(tr("%1 (target)"), kindTitle) : kindTitle,
            missing > 0 ? toText(missing) : QString(), toText(survey.distinct),
            survey.examples.join(" · ").left(200)};
}

/// Its first entry leaves the choice to Pupil.
template <class Way>
QComboBox* notationBox(TableState& state, std::optional<Way> Notation::* part, const auto& ways) {
    auto* box = new QComboBox;
    box->addItem(tr("Auto"));
    for (const auto& way : ways) {
        box->addItem(tr(way.title));
    }
    QObject::connect(box, &QComboBox::activated, &state, [&state, part](int index) {
        state.edit([&](TableChoices& choices) {
            choices.notation.*part = index == 0 ? std::nullopt : std::optional(static_cast<Way>(index - 1));
        });
    });
    return box;
}

} // namespace

ColumnsPage::ColumnsPage(const TabularUi& ui, ProjectState& project, TableState& state)
    : m_ui(ui), m_state(state),
      m_columns(named(
          "columns",
          new TextTableModel({tr("Column"), tr("Kind"), tr("Missing"), tr("Values"), tr("Examples")}, this))),
      m_columnTable(named("columnTable", new Table(m_columns, tr("Columns"), 0))),
      m_rows(new TextTableModel({}, this)), m_form(new QFormLayout),
      m_outcome(named("tableOutcome", hintLabel())),
      m_obstacle(named("tableObstacle", new Notice(Notice::Tone::Problem))),
      m_warnings(named("tableWarnings", new Notice(Notice::Tone::Warning))) {
    m_columnTable->setSelectionMode(Table::ExtendedSelection);
    m_columnTable->horizontalHeader()->setStretchLastSection(true);
    m_columnTable->horizontalHeader()->setMinimumSectionSize(90);
    addTask();
    ui.addRoles(*this);
    addReading(project);
    QVBoxLayout* main = column({heading(tr("Columns"))});
    main->addWidget(m_columnTable, 5);
    if (ui.offersKinds()) {
        main->addWidget(makeKindButtons());
    }
    main->addWidget(wideTable(m_rows, tr("Rows")), 2);
    setParts(new QWidget,
             row({holder(main), sidePanel(tr("What to learn"),
                                          column({heading(tr("What to learn")), holder(m_form), m_outcome,
                                                  m_obstacle, m_warnings}),
                                          named("toTrain", linkTo(Step::Train, tr("Next: train"))))}));
    setHasContent(true);

    connect(&m_state, &TableState::opened, this, &ColumnsPage::showSheet);
    connect(&m_state, &TableState::changed, this, &ColumnsPage::showChoices);
    showSheet();
    showChoices();
}

QWidget* ColumnsPage::makeKindButtons() {
    QLabel* hint = hintLabel(tr("Pupil proposed the kinds. Make the selected columns:"));
    QHBoxLayout* layout = row();
    layout->addWidget(hint, 1);
    for (const auto& choice : columnKindChoices) {
        auto* button = named(choice.key, new QPushButton(pupil::tr(choice.title)));
        button->setEnabled(false);
        connect(m_columnTable->selectionModel(), &QItemSelectionModel::selectionChanged, button,
                [this, button] { button->setEnabled(m_columnTable->selectionModel()->hasSelection()); });
        connect(button, &QPushButton::clicked, this, [this, kind = choice.value] {
            m_state.edit([&](TableChoices& choices) {
                for (const QModelIndex& index : m_columnTable->selectionModel()->selectedRows()) {
                    choices.kinds[index.data().toString()] = kind;
                }
            });
        });
        layout->addWidget(button);
    }
    return holder(layout);
}

void ColumnsPage::addTask() {
    auto* box = named("tableTask", new QComboBox);
    for (const TableTask* task : tasksOfType<TableTask>()) {
        box->addItem(taskUiFor(task->key()).goals().value(0).title, task->key());
    }
    addField(m_form, tr("Learn to"), box,
             tr("Ratings are rows of a user, an item and how much the one liked the other."));
    connect(box, &QComboBox::activated, this, [this, box] {
        m_state.edit([wanted = box->currentData().toString()](TableChoices& choices) {
            if (std::exchange(choices.task, wanted) != wanted) {
                choices.target.clear();
            }
        });
        // That task's page takes the place of this one, and the keyboard goes with it.
        const auto refocus = [box] {
            for (QComboBox* same : box->window()->findChildren<QComboBox*>(box->objectName())) {
                if (same->isVisible()) {
                    same->setFocus();
                }
            }
        };
        connect(&m_state, &TableState::changed, box, refocus, Qt::SingleShotConnection);
    });
    follow([box](const TableChoices& choices) { box->setCurrentIndex(box->findData(choices.task)); });
}

void ColumnsPage::addRole(const char* name, const QString& label, const QString& help,
                          QString TableChoices::* role) {
    auto* box = named(name, new QComboBox);
    addField(m_form, label, box, help);
    connect(box, &QComboBox::textActivated, this, [this, role](const QString& text) {
        m_state.edit([&](TableChoices& choices) { choices.*role = text; });
    });
    follow([this, box, role](const TableChoices& choices) {
        const QStringList& names = m_state.view().sheet->names;
        box->clear();
        box->addItems(names);
        box->setCurrentIndex(static_cast<int>(names.indexOf(choices.*role)));
    });
}

void ColumnsPage::addReading(ProjectState& project) {
    auto* share = named("tableShare", new QSpinBox);
    share->setRange(1, 90);
    share->setSuffix("%");
    auto* seed = named("tableSplitSeed", new QSpinBox);
    seed->setRange(0, std::numeric_limits<int>::max());
    QComboBox* mark = named("decimalMark", notationBox(m_state, &Notation::mark, decimalMarkChoices));
    QComboBox* order = named("dateOrder", notationBox(m_state, &Notation::order, dateOrderChoices));
    addField(m_form, tr("Validation"), share,
             tr("The share of the rows that is set aside to check the model on."));
    auto* groups = named("tableAutoGroups", new QCheckBox(tr("Keep related rows together")));
    addField(m_form, {}, groups,
             tr("One patient's rows and repeated rows stay on one side, or the model would be checked on "
                "what it knows."));
    connect(groups, &QCheckBox::clicked, this,
            [this](bool on) { m_state.edit([on](TableChoices& choices) { choices.autoGroups = on; }); });
    addField(m_form, tr("Split seed"), seed,
             tr("Another seed sets other rows aside. Training has a seed of its own."));
    addField(m_form, tr("Decimal mark"), mark, tr("Needed only where the numbers themselves leave a doubt."));
    addField(m_form, tr("Dates"), order, tr("Needed only where the dates themselves leave a doubt."));
    connect(share, &QSpinBox::valueChanged, this, [this](int percent) {
        m_state.edit([&](TableChoices& choices) { choices.validShare = percent / 100.0; });
    });
    connect(seed, &QSpinBox::valueChanged, &project, &ProjectState::setSplitSeed);
    m_followers << [=](const TableChoices& choices) {
        for (const auto& [box, value] : {std::pair(share, qRound(100 * choices.validShare)),
                                         std::pair(seed, static_cast<int>(choices.seed))}) {
            const QSignalBlocker quiet(box);
            if (box->value() != value) {
                box->setValue(value);
            }
        }
        groups->setChecked(choices.autoGroups);
        mark->setCurrentIndex(choices.notation.mark ? static_cast<int>(*choices.notation.mark) + 1 : 0);
        order->setCurrentIndex(choices.notation.order ? static_cast<int>(*choices.notation.order) + 1 : 0);
    };
}

void ColumnsPage::showSheet() {
    const SheetPointer sheet = m_state.view().sheet;
    if (!sheet) {
        return;
    }
    m_columnTable->clearSelection();
    m_rows->setHeaders(QStringList{tr("Line")} + sheet->names);
    m_rows->setRows(sheet->rowCount(), [sheet](int row) {
        return QStringList{toText(sheet->rows[row].line)} + sheet->rows[row].cells;
    });
}

void ColumnsPage::showChoices() {
    const TableState::View& view = m_state.view();
    if (!view.sheet) {
        return;
    }
    m_columns->setRows(view.sheet->names.size(), [sheet = view.sheet, choices = view.choices](int column) {
        return columnCells(*sheet, choices, column);
    });
    for (const auto& refresh : std::as_const(m_followers)) {
        refresh(view.choices);
    }
    m_obstacle->say(view.obstacle);
    QStringList warnings = view.data ? view.data->warnings : view.sheet->warnings;
    if (m_state.runsFolder().isEmpty()) {
        warnings << tr("The table's folder cannot be written to, so these choices are not saved. Runs go to "
                       "Pupil's own folder.");
    }
    m_warnings->say(warnings.join("\n\n"));
    m_outcome->clear();
    if (const TablePointer& rows = view.data; rows && rows->choices.task == m_ui.key()) {
        m_outcome->setText(fill(tr("%1 %2 rows for training, %3 for validation.\n%4"),
                                m_ui.describeTable(*rows), rows->training.size(), rows->validation.size(),
                                groupingText(*rows))
                               .trimmed());
    }
}

} // namespace pupil::ui
