#pragma once

#include <torch/nn.h>

#include "engine/worker/data/dataset.h"

namespace pitwall {

struct BertShape {
  int layers = 24;
  std::int64_t width = 1024;
  std::int64_t heads = 16;
  std::int64_t sequenceLength = 512;  ///< Of synthetic data.
  std::int64_t vocabulary = 30'522;
  std::int64_t positions = 512;

  /// "full" is BERT-Large.
  static BertShape ofPreset(const std::string& preset);
};

/// BERT with its two pre-training heads (Devlin et al., 2019). Its parameters have Hugging Face's names.
class Bert : public torch::nn::Module {
 public:
  Bert(const BertShape& shape, double dropout);

  /// Takes a batch of maskedText. Gives logits: "words" for each masked place, and "next" for each sequence.
  NamedTensors forward(const Batch& batch);

 private:
  struct Layer {
    torch::nn::Linear query, key, value, attended;
    torch::nn::LayerNorm attendedNorm;
    torch::nn::Linear widen, narrow;
    torch::nn::LayerNorm narrowNorm;
  };

  torch::nn::Linear linear(const std::string& name, std::int64_t inputs, std::int64_t outputs);
  torch::nn::LayerNorm norm(const std::string& name);
  torch::nn::Embedding embedding(const std::string& name, const torch::nn::EmbeddingOptions& options);

  torch::Tensor dropped(const torch::Tensor& values) const { return torch::dropout(values, dropout_, is_training()); }
  /// Lets `queries`, which are all or some of the tokens, attend to `tokens`.
  torch::Tensor encode(Layer& layer, const torch::Tensor& queries, const torch::Tensor& tokens,
                       const torch::Tensor& mayAttend) const;

  BertShape shape_;
  double dropout_;
  torch::nn::Embedding words_, positions_, segments_;
  torch::nn::LayerNorm embeddingNorm_;
  std::vector<Layer> layers_;
  torch::nn::Linear pooler_, next_, transform_;
  torch::nn::LayerNorm transformNorm_;
  torch::Tensor wordBias_;
};

}  // namespace pitwall
