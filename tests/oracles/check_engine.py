"""Holds the worker in PITWALL_WORKER against torchvision, Hugging Face's BERT, and itself. See docs/engine.md."""

import os
from pathlib import Path

import reference
import torch
from checking import (
    Unavailable,
    randomize_norms,
    require_same_training,
    require_two_ranks,
    run_checks,
    without_key_biases,
)

from engine import (
    DEVICE,
    dump_steps,
    logged,
    part,
    read_tensors,
    require_close,
    run_ranks,
    trained_weights,
    worker,
    write_tensors,
)

BERT = {"workload": "bert", "preset": "tiny", "dropout": 0, "learning_rate": 0.002}
RESNET = {"workload": "resnet50", "preset": "tiny", "freeze_batch_norm": True}


def compare_step(dump, model, outputs, loss):
    loss.backward()
    require_close("outputs", part(dump, "output."), outputs)
    require_close("loss", {"loss": dump["loss"]}, {"loss": loss})
    require_close("gradients", part(dump, "gradient."), {name: value.grad for name, value in model.named_parameters()})


def compare_resnet(weights_file, model):
    dump = dump_steps({"workload": "resnet50", "batch": 2, "weights": str(weights_file)})
    batch = part(dump, "batch.")
    # In the engine's layout: another would round differently, and fifty batch norms amplify that.
    model.to(DEVICE, memory_format=torch.channels_last)
    compare_step(dump, model, *reference.resnet_loss(model, reference.normalized(batch["images"]), batch["labels"]))


def compare_bert(weights_file, model, preset):
    dump = dump_steps(BERT | {"preset": preset, "batch": 4, "sequence_length": 64, "weights": str(weights_file)})
    compare_step(dump, model, *reference.bert_loss(model.to(DEVICE), part(dump, "batch.")))


def check_resnet():
    import torchvision

    model = torchvision.models.resnet50()
    write_tensors("weights.safetensors", model.state_dict())
    compare_resnet("weights.safetensors", model)


def check_bert():
    model = reference.new_bert("tiny", 0)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.05 * torch.randn_like(parameter)  # Biases of zero would hide a mix-up.
    write_tensors("weights.safetensors", model.state_dict())
    compare_bert("weights.safetensors", model, "tiny")


def check_published():
    import torchvision
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file
    from transformers import BertForPreTraining

    file = hf_hub_download("timm/resnet50.a1_in1k", "model.safetensors")
    model = torchvision.models.resnet50()
    model.load_state_dict(load_file(file))
    compare_resnet(file, model)
    name = "google-bert/bert-base-uncased"
    compare_bert(hf_hub_download(name, "model.safetensors"), BertForPreTraining.from_pretrained(name), "base")


def check_saved_weights():
    import torchvision
    from safetensors.torch import load_file
    from transformers import BertForPreTraining

    trained_weights({"workload": "resnet50", "batch": 2, "steps": 1})
    torchvision.models.resnet50().load_state_dict(load_file("trained.safetensors"), strict=True)
    ours = trained_weights(BERT | {"steps": 1})
    reference.new_bert("tiny", 0).config.save_pretrained(".")
    Path("trained.safetensors").rename("model.safetensors")
    require_close("weights", ours, dict(BertForPreTraining.from_pretrained(".").named_parameters()), 0)


def check_optimizers():
    for name, rate in (("sgd", 0.1), ("lars", 2.0), ("lamb", 0.01)):
        model = reference.new_bert("tiny", 0).to(DEVICE)
        write_tensors("weights.safetensors", model.state_dict())
        before = {key: value.detach().clone() for key, value in model.named_parameters()}
        schedule = {"learning_rate": rate, "weight_decay": 0.05, "ramp_steps": 2, "max_steps": 4, "steps": 4}
        dump = dump_steps(BERT | schedule | {"optimizer": name, "weights": "weights.safetensors"})
        optimizer = reference.new_optimizer(name, model, rate, 0.05)
        for share in (0.5, 1, 1, 0.5):
            optimizer.rate = optimizer.param_groups[0]["lr"] = share * rate
            optimizer.zero_grad()
            reference.bert_loss(model, part(dump, "batch."))[1].backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
        ours = {key: value - before[key] for key, value in part(dump, "weight.").items()}
        theirs = {key: value - before[key] for key, value in model.named_parameters()}
        require_close(f"changes under {name}", without_key_biases(ours), without_key_biases(theirs), 2e-3)


def unpacked(batch):
    rows = []
    for row, member in (batch["next_labels"] >= 0).nonzero().tolist():
        own = (batch["owners"][row] == member + 1).nonzero()[:, 0]
        places, labels = batch["masked"][row], batch["masked_labels"][row]
        is_own = (labels >= 0) & torch.isin(places, own)
        single = {name: torch.zeros_like(values[row]) for name, values in batch.items()}
        single["tokens"][: len(own)] = batch["tokens"][row, own]
        single["segments"][: len(own)] = batch["segments"][row, own]
        single["owners"][: len(own)] = 1
        single["masked"] = torch.where(is_own, places - own[0], 0)
        single["masked_labels"] = torch.where(is_own, labels, -100)
        single["next_labels"] = batch["next_labels"][row, member : member + 1]
        rows.append(single)
    return {name: torch.stack([row[name] for row in rows]) for name in rows[0]}


def check_packing():
    model = reference.new_bert("tiny", 0).to(DEVICE)
    write_tensors("weights.safetensors", model.state_dict())
    dump = dump_steps(BERT | {"packing": True, "weights": "weights.safetensors"})
    batch = unpacked(part(dump, "batch."))
    assert len(batch["tokens"]) > 1.5 * len(dump["batch.tokens"])
    loss = reference.bert_loss(model, batch)[1]
    loss.backward()
    require_close("loss", {"loss": dump["loss"]}, {"loss": loss})
    require_close("gradients", part(dump, "gradient."), {name: value.grad for name, value in model.named_parameters()})


def check_accumulation():
    for spec in (BERT | {"packing": True}, RESNET):
        whole = spec | {"batch": 8, "steps": 3}
        require_same_training(
            spec["workload"], spec, trained_weights(whole | {"accumulate": 4}), trained_weights(whole)
        )


def check_ranks():
    require_two_ranks()
    for spec in (BERT, RESNET):
        whole = spec | {"global_batch": 8, "steps": 3}
        ours = trained_weights(whole | {"accumulate": 2}, ranks=2)
        require_same_training(spec["workload"], spec, ours, trained_weights(whole))


def check_resume():
    for spec in (
        BERT | {"dropout": 0.1, "precision": "fp16"},
        RESNET | {"freeze_batch_norm": False, "optimizer": "lars"},
    ):
        spec |= {"ramp_steps": 3, "max_steps": 8}
        trained_weights(spec | {"steps": 2, "checkpoints": spec["workload"]})
        resumed = trained_weights(spec | {"steps": 3, "resume": spec["workload"]})
        # A GPU's kernels add in no fixed order.
        tolerance = 0 if DEVICE.type == "cpu" else 0.05
        require_same_training(spec["workload"], spec, resumed, trained_weights(spec | {"steps": 5}), tolerance)


def check_resume_on_other_ranks():
    require_two_ranks()
    spec = BERT | {"global_batch": 8}
    trained_weights(spec | {"steps": 2, "checkpoints": "two"}, ranks=2)
    sizes = [file.stat().st_size for file in Path("two").glob("*/rank*.safetensors")]
    assert len(sizes) == 2 and max(sizes) < 0.7 * sum(sizes), sizes
    resumed = trained_weights(spec | {"steps": 2, "resume": "two"})
    require_same_training("bert", spec, resumed, trained_weights(spec | {"steps": 4}))


def check_precisions():
    for spec in (BERT, RESNET | {"freeze_batch_norm": False, "optimizer": "lars"}, RESNET):
        losses = {}
        for precision in ("fp32", "bf16", "fp16", *(["tf32"] if DEVICE.type == "cuda" else [])):
            output = worker(spec | {"precision": precision, "steps": 12, "warmup_steps": 0, "batch": 4})
            losses[precision] = torch.tensor([step["loss"] for step in logged(output, "pitwall_step")])
            assert losses[precision][-1] < losses[precision][0], (spec, precision, losses)
        first = {precision: values[0] for precision, values in losses.items()}
        require_close(f"first losses of {spec['workload']}", first, dict.fromkeys(first, first["fp32"]), 0.03)


def check_graphs():
    if DEVICE.type == "cpu":
        raise Unavailable("needs a GPU")
    for spec in (BERT, RESNET):
        steps = spec | {"steps": 8, "ramp_steps": 8}
        require_same_training(
            spec["workload"], spec, trained_weights(steps | {"cuda_graphs": True}), trained_weights(steps), 0.02
        )


def check_inference():
    import torchvision

    def compare(spec, model, outputs_of):
        write_tensors("weights.safetensors", model.state_dict())
        for precision, tolerance in (("fp32", 1e-4), ("bf16", 0.05), ("fp16", 0.01)):
            served = spec | {"mode": "infer", "precision": precision, "weights": "weights.safetensors", "batch": 2}
            worker(served, "--dump-inference", "dump.safetensors")
            dump = read_tensors("dump.safetensors")
            theirs = outputs_of(model.to(DEVICE), part(dump, "batch."))
            require_close(f"{type(model).__name__} in {precision}", part(dump, "output."), theirs, tolerance)

    resnet = randomize_norms(torchvision.models.resnet50())
    compare({}, resnet, lambda model, batch: {"classes": model(reference.normalized(batch["images"]))})
    bert = reference.new_bert("tiny", 0.1).eval()
    compare({"workload": "bert", "preset": "tiny"}, bert, lambda model, batch: reference.bert_loss(model, batch)[0])


def check_accuracy():
    """Of a TorchScript model that tells photos by their brightness, under each of LoadGen's scenarios."""
    reference.write_photos(Path("photos"), 21)
    model = torch.nn.Sequential(torch.nn.AdaptiveAvgPool2d(2), torch.nn.Flatten(), torch.nn.Linear(12, 2))
    torch.jit.save(torch.jit.script(model), "mine.pt")
    spec = {"mode": "infer", "preset": "tiny", "data": "photos", "model": "mine.pt", "seconds": 0.1}
    worker(spec, "--dump-evaluation-data", "data.safetensors")
    data = read_tensors("data.safetensors")
    expected = (model(reference.normalized(data["images"])).argmax(1) == data["labels"]).double().mean().item()
    server = {"scenario": "Server", "target_qps": 500, "latency_bound": 2000}
    for scenario in (server, *({"scenario": name} for name in ("Offline", "SingleStream", "MultiStream"))):
        output = worker(spec | scenario)
        assert logged(output, "submission_benchmark") == ["torchscript"]
        assert abs(logged(output, "pitwall_readings")[0]["accuracy"] - expected) < 1e-9, scenario


def check_collectives():
    """The worker itself verifies each message."""
    require_two_ranks()
    for name in ("all_reduce", "all_gather", "reduce_scatter", "broadcast", "alltoall"):
        output = worker({"workload": name, "preset": "tiny", "min_bytes": 4096, "steps": 2}, ranks=2)
        assert [point["message_bytes"] for point in logged(output, "pitwall_point")] == [2**n for n in range(12, 21)]


def check_nvlink_switch():
    if torch.cuda.device_count() < 2:
        raise Unavailable("needs two GPUs")
    off = ["env", "NCCL_DEBUG=INFO", "NCCL_P2P_DISABLE=1", "NCCL_NVLS_ENABLE=0", os.environ["PITWALL_WORKER"]]
    output = run_ranks([*off, '{"workload": "all_reduce", "preset": "tiny"}'], 2)
    assert " via SHM" in output and " via P2P" not in output


def check_images():
    from PIL import Image
    from torchvision import datasets, transforms

    for split in ("train", "val"):
        reference.write_photos(Path("photos", split), 6)
    photo = Image.open("photos/val/class0/0.JPEG")
    photo.convert("L").save("photos/val/class1/grey.jpg")
    photo.convert("CMYK").save("photos/val/class1/inks.jpg")
    photo.resize((90, 61)).save("photos/val/class1/small.jpg", progressive=True)
    worker({"data": "photos"}, "--dump-evaluation-data", "ours.safetensors")
    ours = read_tensors("ours.safetensors")
    steps = transforms.Compose([transforms.Resize(256), transforms.CenterCrop(224), transforms.PILToTensor()])
    images, labels = zip(*datasets.ImageFolder("photos/val", steps), strict=True)
    assert ours["labels"].tolist() == list(labels)
    difference = (ours["images"].permute(0, 3, 1, 2).int() - torch.stack(images)).abs().max()
    print(f"  pixels: {difference} of 255")
    assert difference <= 2


def check_crops():
    from PIL import Image
    from torchvision import transforms

    # Red grows to the right and green downwards, so a crop's corners tell where it was.
    ramp = torch.arange(1024).div(4).byte().expand(1024, -1)
    image = Image.fromarray(torch.stack([ramp, ramp.T, 0 * ramp], 2).numpy())
    Path("ramps/only").mkdir(parents=True)
    image.save("ramps/only/ramp.jpg", quality=98)
    ours = dump_steps(RESNET | {"data": "ramps", "batch": 600})["batch.images"]
    steps = transforms.Compose(
        [transforms.RandomResizedCrop(64), transforms.RandomHorizontalFlip(), transforms.PILToTensor()]
    )
    theirs = torch.stack([steps(image).permute(1, 2, 0) for _ in range(600)])

    def shape_of(crops):
        first, last = crops[:, 0, 0, :2].float() / 255, crops[:, -1, -1, :2].float() / 255
        sides = (last - first).abs()
        centres = (first + last) / 2
        flipped = (last < first).float().mean(0)
        return torch.cat([sides.mean(0), sides.std(0), centres.mean(0), centres.std(0), flipped / 2])

    assert (shape_of(ours) - shape_of(theirs)).abs().max() < 0.04, (shape_of(ours), shape_of(theirs))


if __name__ == "__main__":
    run_checks(globals())
