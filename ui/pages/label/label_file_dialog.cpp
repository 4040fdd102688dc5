#include "ui/pages/label/label_file_dialog.h"

#include "core/dataset/stacks.h"
#include "core/labels/label_file.h"
#include "core/tabular/sheet.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QTabWidget>

namespace pupil::ui {
namespace {

QString titleOfFiles(const QStringList& paths) {
    const QString first = QFileInfo(paths.first()).fileName();
    return paths.size() == 1 ? first : fill(tr("%1 and %2 more"), first, paths.size() - 1);
}

} // namespace

LabelFileDialog::LabelFileDialog(DataState& state, QStringList paths, QWidget* parent)
    : QDialog(parent), m_state(state), m_paths(std::move(paths)),
      m_column(named("tableColumn", new QComboBox)), m_delimiter(named("tableDelimiter", new QComboBox)),
      m_na(named("tableNa", new QComboBox)), m_fileColumn(named("tableFileColumn", new QLineEdit)),
      m_rowsAddUp(new QCheckBox(tr("Several rows for one image add up"))),
      m_summary(named("tableSummary", plainLabel())),
      m_problem(named("tableProblem", new Notice(Notice::Tone::Problem))), m_tabs(new QTabWidget),
      m_lists{new TextTableModel({tr("Image"), tr("Labels")}, this),
              named("rowsWithoutFile", new TextTableModel({tr("Named in the label file")}, this)),
              named("filesWithoutRow", new TextTableModel({tr("Image")}, this))},
      m_import(named("importTable", primaryButton(tr("Import")))) {
    m_column->addItem(tr("Automatic"));
    m_column->addItem(tr("Each column of 0s and 1s is a class"), QString(columnPerClass));
    m_delimiter->addItem(tr("Automatic"));
    m_delimiter->addItem(tr("Nothing: one label in a cell"), QString(""));
    m_delimiter->addItem(tr("Spaces"), " ");
    for (const char* delimiter : {",", ";", "|", "+", "/"}) {
        m_delimiter->addItem(delimiter, delimiter);
    }
    m_na->addItem(tr("Automatic"));
    m_na->addItem(tr("A class"), true);
    m_na->addItem(tr("No label"), false);
    m_fileColumn->setPlaceholderText(tr("Automatic"));
    m_rowsAddUp->setChecked(state.dataset().multiLabel);
    auto* form = new QFormLayout;
    addField(form, tr("File column"), m_fileColumn,
             tr("The name or number of the column that names the images."));
    addField(form, tr("Label column"), m_column, tr("The column that holds the labels."));
    addField(form, tr("Labels joined by"), m_delimiter,
             tr("What stands between several labels in one cell."));
    addField(form, tr("NA means"), m_na, tr("What NA, N/A and NaN stand for among the labels."));
    addField(form, {}, m_rowsAddUp, tr("An image gets the labels of all the rows that name it."));
    m_tabs->setDocumentMode(true);
    for (TextTableModel* list : m_lists) {
        m_tabs->addTab(new Table(list, list->headerData(0, Qt::Horizontal, Qt::DisplayRole).toString(), 2),
                       {});
    }
    auto* cancel = new QPushButton(tr("Cancel"));
    m_import->setDefault(true);
    auto* learn = named("learnTable", new QPushButton(tr("Open as tabular data")));
    learn->setToolTip(tr("Closes the images, and learns from the file's own rows, as a project of its own."));
    connect(learn, &QPushButton::clicked, this, [this] {
        Q_EMIT tabularDataWanted(m_paths.first());
        reject();
    });
    learn->setEnabled(m_paths.size() == 1 && isTableFile(m_paths.first()));
    QWidget* footer =
        holder(stretching(0, row({hintLabel(tr("Labels set by hand stay.")), learn, cancel, m_import})));
    setUpDialog(*this, tr("Import labels"),
                stretching(4, column({heading(titleOfFiles(m_paths)), holder(form), m_summary, m_problem,
                                      m_tabs, footer})));
    resize(680, 600);

    connect(m_column, &QComboBox::activated, this, &LabelFileDialog::read);
    connect(m_delimiter, &QComboBox::activated, this, &LabelFileDialog::read);
    connect(m_na, &QComboBox::activated, this, &LabelFileDialog::read);
    connect(m_fileColumn, &QLineEdit::textEdited, this, &LabelFileDialog::read);
    connect(m_rowsAddUp, &QCheckBox::clicked, this, &LabelFileDialog::read);
    connect(&state, &DataState::datasetChanged, this, &LabelFileDialog::read);
    connect(&state, &DataState::opened, this, &QDialog::reject);
    connect(&m_reader, &JobRunner::failed, this, [this](const QString& message) {
        showFile({});
        m_problem->say(message);
    });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_import, &QPushButton::clicked, this, [this] {
        m_state.apply(edits::importLabels(m_file));
        accept();
    });
    showFile({});
    read();
}

void LabelFileDialog::read() {
    const QVariant delimiter = m_delimiter->currentData();
    const LabelFileOptions options{
        .column = m_column->currentIndex() > 1 ? m_column->currentText() : m_column->currentData().toString(),
        .delimiter = delimiter.isValid() ? std::optional(delimiter.toString()) : std::nullopt,
        .multiLabel = m_rowsAddUp->isChecked(),
        .fileColumn = m_fileColumn->text().trimmed(),
        .naIsLabel = m_na->currentIndex() > 0 ? std::optional(m_na->currentData().toBool()) : std::nullopt};
    m_import->setEnabled(false);
    m_summary->setText(tr("Reading…"));
    m_reader.start([paths = m_paths, dataset = m_state.dataset(),
                    options](Job& job) { return readLabelFiles(paths, dataset, options, job); },
                   [this](const LabelFile& file) { showFile(file); });
}

void LabelFileDialog::showFile(const LabelFile& file) {
    m_file = file;
    if (m_column->count() == 2) {
        m_column->addItems(file.columns);
    }
    m_summary->setText(withoutFlags((QStringList{file.reading} + file.remarks).join(u' ')));
    m_problem->say(file.doubt ? file.doubt->reason() : QString());
    m_import->setEnabled(!file.entries.isEmpty() && !m_state.scanner().isRunning());
    Ids ids = file.entries.keys();
    std::ranges::sort(ids);
    m_lists[0]->setRows(ids.size(),
                        [ids, entries = file.entries, dataset = filesAndPartsOf(m_state.dataset())](int i) {
                            return QStringList{dataset.find(ids[i])->path, entries[ids[i]].labels.join(", ")};
                        });
    m_lists[1]->setRows(file.rowsWithoutFile.size(),
                        [cells = file.rowsWithoutFile](int i) { return QStringList{cells[i]}; });
    m_lists[2]->setRows(file.filesWithoutRow.size(),
                        [paths = file.filesWithoutRow](int i) { return QStringList{paths[i]}; });
    for (int tab = 0; const QString& title :
                      {tr("Found (%1)"), tr("Rows without an image (%1)"), tr("Images without a row (%1)")}) {
        m_tabs->setTabText(tab, fill(title, m_lists.at(tab)->rowCount()));
        ++tab;
    }
}

} // namespace pupil::ui
