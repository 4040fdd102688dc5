#include "ui/data/pixel_panel.h"

#include "ui/plots/histogram_plot.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

enum ChannelMode { UsualChannels, GreyChannel, MappedChannels };

} // namespace

PixelPanel::PixelPanel(DataState& state)
    : m_state(state), m_about(named("aboutPixels", hintLabel())), m_plot(new HistogramPlot),
      m_range(named("intensityRange", new QLineEdit)), m_channelForm(new QFormLayout),
      m_mode(named("channelMode", new QComboBox)),
      m_problem(named("pixelProblem", new Notice(Notice::Tone::Problem))),
      m_warnings(named("pixelWarnings", new Notice(Notice::Tone::Warning))) {
    m_plot->setFixedHeight(170);
    auto* rangeForm = new QFormLayout;
    addField(rangeForm, tr("Black:white"), m_range,
             tr("The values that become black and white, in every picture alike. Empty the box for Pupil's "
                "proposal."));
    m_rangePart =
        holder(column({heading(tr("Intensity range")), m_plot,
                       hintLabel(tr("Drag the edges of the band, or type them.")), holder(rangeForm)}));

    m_mode->addItems(
        {tr("The first page, as it is"), tr("One channel, in grey"), tr("Three channels, in colour")});
    addField(m_channelForm, tr("Use"), m_mode, tr("Channels count from 1, through all pages of a file."));
    const std::array names{"redChannel", "greenChannel", "blueChannel"};
    const QStringList titles{tr("Red"), tr("Green"), tr("Blue")};
    for (int i = 0; i < 3; ++i) {
        QSpinBox* box = m_channels.at(i) = named(names.at(i), new QSpinBox);
        box->setKeyboardTracking(false);
        addField(m_channelForm, titles[i], box, tr("The number of a page or a channel."));
        connect(box, &QSpinBox::valueChanged, this, &PixelPanel::editChannels);
    }
    QVBoxLayout* content =
        column({m_about, m_rangePart, heading(tr("Channels")), holder(m_channelForm), m_problem, m_warnings});
    content->insertSpacing(0, 8);
    setLayout(column({scrolling(content)}));

    connect(m_range, &QLineEdit::editingFinished, this, [this] { setRange(m_range->text()); });
    connect(m_plot, &HistogramPlot::rangeDragged, this,
            [this](IntensityRange range) { setRange(rangeText(range)); });
    connect(m_mode, &QComboBox::activated, this, &PixelPanel::editChannels);
    connect(&state, &DataState::datasetChanged, this, &PixelPanel::refresh);
    connect(&state.scanner(), &JobRunner::stateChanged, this, &PixelPanel::refresh);
    connect(&m_counter, &JobRunner::failed, m_problem, &Notice::say);
}

void PixelPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void PixelPanel::setRange(const QString& text) try {
    DatasetRules rules = m_state.rules();
    rules.exposure.range = text.trimmed().isEmpty() ? std::nullopt : std::optional(parseRange(text));
    m_problem->say({});
    m_state.setRules(rules);
} catch (const Error& error) {
    m_problem->say(error.message());
}

void PixelPanel::editChannels() {
    DatasetRules rules = m_state.rules();
    QList<int>& channels = rules.exposure.channels;
    const bool wasMapped = !channels.isEmpty() && channels.count(channels.first()) < 3;
    const int first = m_channels[0]->value() - 1;
    if (m_mode->currentIndex() != MappedChannels) {
        channels = QList<int>(m_mode->currentIndex() == GreyChannel ? 3 : 0, std::max(0, first));
    } else if (wasMapped) {
        channels = {first, m_channels[1]->value() - 1, m_channels[2]->value() - 1};
        channels[0] = std::ranges::max(channels) < 0 ? 0 : first;
    } else {
        const int count = m_channels[0]->maximum();
        channels = {0, count > 1 ? 1 : darkChannel, count > 2 ? 2 : darkChannel};
    }
    m_state.setRules(rules);
    showChannels(m_channels[0]->maximum());
}

void PixelPanel::showChannels(int count) {
    const QList<int>& channels = m_state.rules().exposure.channels;
    const bool isMapped = !channels.isEmpty() && channels.count(channels.first()) < 3;
    const ChannelMode picked = isMapped ? MappedChannels : GreyChannel;
    m_mode->setCurrentIndex(channels.isEmpty() ? UsualChannels : picked);
    for (int i = 0; QSpinBox* box : m_channels) {
        const QSignalBlocker quiet(box);
        box->setRange(isMapped ? 0 : 1, std::max(count, channels.value(i) + 1));
        box->setSpecialValueText(isMapped ? tr("Dark") : QString());
        box->setValue(channels.value(i) + 1);
        m_channelForm->setRowVisible(box, isMapped || (i == 0 && !channels.isEmpty()));
        ++i;
    }
    qobject_cast<QLabel*>(m_channelForm->labelForField(m_channels[0]))
        ->setText(isMapped ? tr("Red") : tr("Channel"));
}

void PixelPanel::refresh() {
    if (!isVisible()) {
        return;
    }
    const Dataset& dataset = m_state.dataset();
    const PixelFacts facts = pixelFactsOf(dataset);
    const auto& chosen = m_state.rules().exposure.range;
    m_about->setText(pixelsText(dataset));
    m_rangePart->setVisible(facts.deep > 0 || chosen);
    m_range->setText(chosen ? rangeText(*chosen) : QString());
    m_range->setPlaceholderText(dataset.exposure.range && !chosen
                                    ? fill(tr("Auto (%1)"), rangeText(*dataset.exposure.range))
                                    : tr("Auto"));
    m_plot->setRange(dataset.exposure.range.value_or(IntensityRange{.high = std::exp2(facts.bits) - 1}));
    showChannels(facts.widest.channels);
    m_warnings->say(pixelWarnings(dataset).join("\n\n"));
    const QString subject =
        fill("%1 %2 %3", dataset.root, facts.deep, channelsText(dataset.exposure.channels));
    if (!m_state.scanner().isRunning() && std::exchange(m_counted, subject) != subject) {
        m_counter.start([dataset](Job& job) { return histogramOf(dataset, job); },
                        [this](const Histogram& histogram) { m_plot->setHistogram(histogram); });
    }
}

} // namespace pupil::ui
