#include "ui/tables/columns_page.h"

#include "ui/widgets/file_dialogs.h"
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

ColumnsPage::ColumnsPage(Workbench& bench)
    : Page(bench), m_state(bench.table),
      m_columns(named(
          "columns",
          new TextTableModel({tr("Column"), tr("Kind"), tr("Missing"), tr("Values"), tr("Examples")}, this))),
      m_columnTable(named("columnTable", new Table(m_columns, tr("Columns"), 0))),
      m_rows(new TextTableModel({}, this)), m_form(new QFormLayout),
      m_titles(named("itemNames", new QPushButton)), m_outcome(named("tableOutcome", hintLabel())),
      m_obstacle(named("tableObstacle", new Notice(Notice::Tone::Problem))),
      m_warnings(named("tableWarnings", new Notice(Notice::Tone::Warning))) {
    m_columnTable->setSelectionMode(Table::ExtendedSelection);
    m_columnTable->horizontalHeader()->setStretchLastSection(true);
    m_columnTable->horizontalHeader()->setMinimumSectionSize(90);
    addRoles();
    addReading();
    QVBoxLayout* main = column({heading(tr("Columns"))});
    main->addWidget(m_columnTable, 5);
    main->addWidget(makeKindButtons());
    main->addWidget(wideTable(m_rows, tr("Rows")), 2);
    setParts(
        new QWidget,
        row({holder(main), sidePanel(column({heading(tr("What to learn")), holder(m_form), m_outcome,
                                             m_obstacle, m_warnings}),
                                     named("toTrain", linkTo(Workbench::Page::Train, tr("Next: train"))))}));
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
    QWidget* buttons = holder(layout);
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
    m_followers <<
        [buttons](const TableChoices& choices) { buttons->setVisible(choices.task == TaskKind::Table); };
    return buttons;
}

void ColumnsPage::addRoles() {
    auto* task = named("tableTask", new QComboBox);
    task->addItems({tr("Predict a column"), tr("Recommend from ratings")});
    addField(m_form, tr("Learn to"), task,
             tr("Ratings are rows of a user, an item and how much the one liked the other."));
    connect(task, &QComboBox::activated, this, [this](int index) {
        m_state.edit([index](TableChoices& choices) {
            if (const TaskKind wanted = index == 0 ? TaskKind::Table : TaskKind::Ratings;
                std::exchange(choices.task, wanted) != wanted) {
                choices.target.clear();
            }
        });
    });
    const auto addRole = [this](const char* name, const QString& label, const QString& help,
                                QString TableChoices::* role) {
        auto* box = named(name, new QComboBox);
        addField(m_form, label, box, help);
        connect(box, &QComboBox::textActivated, this, [this, role](const QString& text) {
            m_state.edit([&](TableChoices& choices) { choices.*role = text; });
        });
        m_followers << [this, box, role](const TableChoices& choices) {
            const QStringList& names = m_state.view().sheet->names;
            box->clear();
            box->addItems(names);
            box->setCurrentIndex(static_cast<int>(names.indexOf(choices.*role)));
            m_form->setRowVisible(box, role == &TableChoices::target || choices.task == TaskKind::Ratings);
        };
    };
    addRole("userColumn", tr("User"), tr("The column that says who rated."), &TableChoices::user);
    addRole("itemColumn", tr("Item"), tr("The column that says what was rated."), &TableChoices::item);
    addRole(
        "target", tr("Target"),
        tr("The column to predict. If its kind is category the answer is a class, and otherwise a number."),
        &TableChoices::target);
    addField(m_form, tr("Item names"), m_titles,
             tr("A table with each item in its first column and its name in the second. You can also drop it "
                "here."));
    connect(m_titles, &QPushButton::clicked, this, &ColumnsPage::askForTitles);
    m_followers << [this, task](const TableChoices& choices) {
        task->setCurrentIndex(choices.task == TaskKind::Ratings ? 1 : 0);
        m_form->setRowVisible(m_titles, choices.task == TaskKind::Ratings);
        m_titles->setText(choices.titles.isEmpty()
                              ? tr("From a table…")
                              : fill(tr("Remove %1"), menuText(QFileInfo(choices.titles).fileName())));
    };
}

void ColumnsPage::askForTitles() {
    const bool removes = !m_state.view().choices.titles.isEmpty();
    if (const QString path =
            removes ? QString() : askForTableFile(tr("Choose the table of item names"), m_state.path(), this);
        removes || !path.isEmpty()) {
        m_state.edit([&](TableChoices& choices) { choices.titles = path; });
    }
}

void ColumnsPage::addReading() {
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
    connect(seed, &QSpinBox::valueChanged, &bench(), &Workbench::setSplitSeed);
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
    for (const auto& follow : std::as_const(m_followers)) {
        follow(view.choices);
    }
    m_obstacle->say(view.obstacle);
    QStringList warnings = view.data ? view.data->warnings : view.sheet->warnings;
    if (m_state.runsFolder().isEmpty()) {
        warnings << tr("The table's folder cannot be written to, so these choices are not saved. Runs go to "
                       "Pupil's own folder.");
    }
    m_warnings->say(warnings.join("\n\n"));
    m_outcome->clear();
    if (const TablePointer& rows = view.data) {
        const QList<Feature>& sides = rows->encoder.features;
        const QString answers = rows->target.isNumber() ? tr("The answer is a number.")
                                                        : fill(tr("The answer is one of %1 classes."),
                                                               rows->target.classes.size());
        m_outcome->setText(fill(tr("%1 %2 rows for training, %3 for validation.\n%4"),
                                rows->task() == TaskKind::Ratings
                                    ? fill(tr("%1 users and %2 items."), sides[0].categories.size(),
                                           sides[1].categories.size())
                                    : answers,
                                rows->training.size(), rows->validation.size(), groupingText(*rows))
                               .trimmed());
    }
}

} // namespace pupil::ui
