#include "ui/pages/predict/export_dialog.h"

#include "core/output/overwrite.h"
#include "core/vision/export/model_export.h"
#include "core/vision/export/snippets.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QFontDatabase>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QSpinBox>
#include <QTabWidget>

namespace pupil::ui {

ExportDialog::ExportDialog(Classifier classifier, QWidget* parent)
    : QDialog(parent), m_classifier(std::move(classifier)), m_kind(named("exportKind", new QComboBox)),
      m_batch(named("exportBatch", new QSpinBox)), m_languages(new QTabWidget),
      m_python(named("pythonLines", new QPlainTextEdit)), m_cpp(named("cppLines", new QPlainTextEdit)),
      m_outcome(named("exportOutcome", new Notice(Notice::Tone::Success))),
      m_problem(named("exportProblem", new Notice(Notice::Tone::Problem))) {
    m_kind->addItems(
        {tr("ONNX, for ONNX Runtime, OpenCV and others"), tr("safetensors, for PyTorch with timm")});
    m_kind->setEnabled(m_classifier.card().architecture().reading == Reading::Whole);
    m_batch->setRange(0, m_classifier.card().framing.tile > 0 ? 0 : fixedBatchLimit);
    m_batch->setSpecialValueText(tr("Any number"));
    auto* form = new QFormLayout;
    addField(form, tr("Format"), m_kind,
             tr("ONNX holds the whole computation; safetensors only the weights."));
    addField(form, tr("Batch size"), m_batch,
             tr("How many images it takes at a time. Some devices need a fixed number."));
    m_languages->setDocumentMode(true);
    for (const auto& [lines, language] : {std::pair(m_python, "Python"), std::pair(m_cpp, "C++")}) {
        lines->setReadOnly(true);
        lines->setLineWrapMode(QPlainTextEdit::NoWrap);
        lines->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        lines->setAccessibleName(language);
        m_languages->addTab(lines, language);
    }
    auto* copy = new QPushButton(tr("Copy the code"));
    auto* progress = new QProgressBar;
    progress->setRange(0, 0);
    progress->setAccessibleName(tr("Progress"));
    progress->hide();
    auto* close = new QPushButton(tr("Close"));
    QPushButton* start = named("startExport", primaryButton(tr("Export…")));
    start->setDefault(true);
    setUpDialog(
        *this, tr("Export the model"),
        column({holder(form),
                hintLabel(tr("This code runs inference on the images that are named on its command line.")),
                m_languages, m_outcome, m_problem, holder(row({copy, nullptr, progress, close, start}))}));
    resize(880, 620);

    const auto changed = [this] {
        m_outcome->say({});
        showLines(QDir::home().filePath(suggestion()));
    };
    connect(m_kind, &QComboBox::currentIndexChanged, this, changed);
    connect(m_batch, &QSpinBox::valueChanged, this, changed);
    connect(copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(
            (m_languages->currentIndex() == 0 ? m_python : m_cpp)->toPlainText());
    });
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(start, &QPushButton::clicked, this, [this] {
        if (const QString path =
                askWhereToSave(windowTitle(), suggestion(), "*." + QFileInfo(suggestion()).suffix(), this);
            !path.isEmpty()) {
            exportTo(path);
        }
    });
    connect(&m_writer, &JobRunner::failed, m_problem, &Notice::say);
    connect(&m_writer, &JobRunner::stateChanged, this, [=, this] {
        progress->setVisible(m_writer.isRunning());
        form->parentWidget()->setEnabled(!m_writer.isRunning());
        start->setEnabled(!m_writer.isRunning());
        close->setText(m_writer.isRunning() ? tr("Cancel") : tr("Close"));
    });
    changed();
}

bool ExportDialog::isOnnx() const {
    return m_kind->currentIndex() == 0;
}

std::optional<int> ExportDialog::batchSize() const {
    return m_batch->value() > 0 ? std::optional(m_batch->value()) : std::nullopt;
}

QString ExportDialog::suggestion() const {
    return isOnnx() ? "model.onnx" : "weights.safetensors";
}

void ExportDialog::showLines(const QString& path) {
    const ModelCard& card = m_classifier.card();
    m_batch->setEnabled(isOnnx());
    showTab(*m_languages, 1, isOnnx());
    m_python->setPlainText(isOnnx() ? pythonForOnnx(card, path, batchSize()) : pythonForWeights(card, path));
    m_cpp->setPlainText(cppForOnnx(card, path, batchSize()));
}

void ExportDialog::exportTo(const QString& path) {
    m_outcome->say({});
    m_problem->say({});
    m_writer.start(
        [classifier = m_classifier, path, onnx = isOnnx(), batch = batchSize(),
         inputs = filesInUse(this)](Job& job) {
            requireUnprotected({path}, inputs, job);
            const QString written = fill(tr("Written to %1."), QDir::toNativeSeparators(path));
            if (!onnx) {
                exportWeights(classifier, path);
                return written;
            }
            return fill(tr("%1 In OpenCV its probabilities differ from Pupil's by at most %2."), written,
                        exportOnnx(classifier, path, batch, job));
        },
        [this, path](const QString& outcome) {
            m_outcome->say(outcome);
            showLines(path);
        });
}

} // namespace pupil::ui
