"""A GGUF file small enough to make in a test. Whatever it is asked, the model says "la"."""

import gguf
import numpy as np

WIDTH = 32


def write_tiny_model(path):
    tokens = [
        "<|im_end|>",
        "<|im_start|>",
        "<unk>",
        *(f"<0x{byte:02X}>" for byte in range(256)),
        "▁la",
    ]
    kinds = [3, 3, 2, *[6] * 256, 1]  # control, unknown, byte and ordinary tokens
    writer = gguf.GGUFWriter(path, "smollm3")
    writer.add_block_count(1)
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_eos_token_id(0)
    writer.add_add_bos_token(False)
    # Its layer does nothing, so each token alone decides the next: "la", and after that the end.
    embeddings, output = np.zeros((2, len(tokens), WIDTH), np.float32)
    embeddings[:-1, 0] = embeddings[-1, 1] = output[-1, 0] = output[0, 1] = 1
    writer.add_tensor("token_embd.weight", embeddings)
    writer.add_tensor("output.weight", output)
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(WIDTH, np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", np.zeros((WIDTH, WIDTH), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
