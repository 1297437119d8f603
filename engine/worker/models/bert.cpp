#include "engine/worker/models/bert.h"

#include "engine/worker/models/modules.h"

namespace pitwall {
namespace {

constexpr double initialDeviation = 0.02;

/// From [rows, length, width], the places of each row.
torch::Tensor gathered(const torch::Tensor& tokens, const torch::Tensor& places) {
  return tokens.gather(1, places.unsqueeze(2).expand({-1, -1, tokens.size(2)}));
}

}  // namespace

BertShape BertShape::ofPreset(const std::string& preset) {
  return preset == "tiny" ? BertShape{2, 64, 2, 64} : preset == "base" ? BertShape{12, 768, 12} : BertShape{};
}

torch::nn::Linear Bert::linear(const std::string& name, std::int64_t inputs, std::int64_t outputs) {
  torch::nn::Linear layer(inputs, outputs);
  torch::nn::init::normal_(layer->weight, 0, initialDeviation);
  torch::nn::init::zeros_(layer->bias);
  return registerAt(*this, name, layer);
}

torch::nn::LayerNorm Bert::norm(const std::string& name) {
  return registerAt(*this, name + ".LayerNorm",
                    torch::nn::LayerNorm(torch::nn::LayerNormOptions({shape_.width}).eps(1e-12)));
}

torch::nn::Embedding Bert::embedding(const std::string& name, const torch::nn::EmbeddingOptions& options) {
  torch::nn::Embedding table(options);
  torch::nn::init::normal_(table->weight, 0, initialDeviation);
  return registerAt(*this, "bert.embeddings." + name, table);
}

Bert::Bert(const BertShape& shape, double dropout)
    : shape_(shape),
      dropout_(dropout),
      words_(embedding("word_embeddings", torch::nn::EmbeddingOptions(shape.vocabulary, shape.width).padding_idx(0))),
      positions_(embedding("position_embeddings", {shape.positions, shape.width})),
      segments_(embedding("token_type_embeddings", {2, shape.width})),
      embeddingNorm_(norm("bert.embeddings")),
      layers_([this, width = shape.width] {
        std::vector<Layer> layers;
        for (int index = 0; index < shape_.layers; ++index) {
          const std::string at = "bert.encoder.layer." + std::to_string(index);
          layers.push_back(
              {linear(at + ".attention.self.query", width, width), linear(at + ".attention.self.key", width, width),
               linear(at + ".attention.self.value", width, width), linear(at + ".attention.output.dense", width, width),
               norm(at + ".attention.output"), linear(at + ".intermediate.dense", width, 4 * width),
               linear(at + ".output.dense", 4 * width, width), norm(at + ".output")});
        }
        return layers;
      }()),
      pooler_(linear("bert.pooler.dense", shape.width, shape.width)),
      next_(linear("cls.seq_relationship", shape.width, 2)),
      transform_(linear("cls.predictions.transform.dense", shape.width, shape.width)),
      transformNorm_(norm("cls.predictions.transform")),
      wordBias_(named_children()["cls"]->named_children()["predictions"]->register_parameter(
          "bias", torch::zeros({shape.vocabulary}))) {}

torch::Tensor Bert::encode(Layer& layer, const torch::Tensor& queries, const torch::Tensor& tokens,
                           const torch::Tensor& mayAttend) const {
  const auto byHead = [this](const torch::Tensor& x) { return x.unflatten(2, {shape_.heads, -1}).transpose(1, 2); };
  const torch::Tensor attended =
      torch::scaled_dot_product_attention(byHead(layer.query(queries)), byHead(layer.key(tokens)),
                                          byHead(layer.value(tokens)), mayAttend, is_training() ? dropout_ : 0);
  const torch::Tensor x = layer.attendedNorm(queries + dropped(layer.attended(attended.transpose(1, 2).flatten(2))));
  return layer.narrowNorm(x + dropped(layer.narrow(torch::gelu(layer.widen(x)))));
}

NamedTensors Bert::forward(const Batch& batch) {
  torch::Tensor x = words_(batch.at("tokens"));
  x = dropped(embeddingNorm_(x + segments_(batch.at("segments")) + positions_(batch.at("positions"))));
  // A token attends to its own sequence. Padding attends to padding, so that no row of attention is empty.
  const torch::Tensor owners = batch.at("owners").unsqueeze(1);
  const auto mayAttend = [&owners](const torch::Tensor& asking) { return asking.unsqueeze(3) == owners.unsqueeze(2); };
  const torch::Tensor amongAll = mayAttend(owners);
  for (Layer& layer : std::span(layers_).first(layers_.size() - 1)) x = encode(layer, x, x, amongAll);

  // The heads read only the masked tokens and each [CLS], so the last layer works out no others.
  const torch::Tensor read = torch::cat({batch.at("masked"), batch.at("starts")}, 1);
  x = encode(layers_.back(), gathered(x, read), x, mayAttend(owners.gather(2, read.unsqueeze(1))));
  const auto parts = x.split_with_sizes({batch.at("masked").size(1), batch.at("starts").size(1)}, 1);
  return {{"words", torch::linear(transformNorm_(torch::gelu(transform_(parts[0]))), words_->weight, wordBias_)},
          {"next", next_(pooler_(parts[1]).tanh())}};
}

}  // namespace pitwall
